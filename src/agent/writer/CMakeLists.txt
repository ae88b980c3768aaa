jloupe_folder(agent/writer USES agent_calls agent_code common_events common_os common_perf)
