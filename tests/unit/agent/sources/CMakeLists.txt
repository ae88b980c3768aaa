jloupe_unit_test(agent/sources USES agent_sources)
