jloupe_folder(agent/threads USES agent_hotspot common_options common_os)
