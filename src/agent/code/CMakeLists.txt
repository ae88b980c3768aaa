jloupe_folder(agent/code USES agent_hotspot jni_headers)
