jloupe_folder(agent/jvm USES agent_accounting agent_code agent_jvmti)
