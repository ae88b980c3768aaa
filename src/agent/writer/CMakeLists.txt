jloupe_folder(agent/writer USES agent_code agent_output)
