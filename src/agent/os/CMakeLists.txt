jloupe_folder(agent/os USES agent_arch ${CMAKE_DL_LIBS} Threads::Threads)
