jloupe_folder(agent/output USES agent_store common_options common_os)
