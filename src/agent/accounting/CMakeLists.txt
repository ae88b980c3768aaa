jloupe_folder(agent/accounting USES agent_hotspot)
