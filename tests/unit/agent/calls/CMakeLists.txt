jloupe_unit_test(agent/calls USES agent_sources)
