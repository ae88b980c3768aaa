find_package(Zydis REQUIRED)
jloupe_unit_test(agent/arch USES agent_native Zydis::Zydis)
