find_package(Threads REQUIRED)

foreach(folder arch os store native hotspot jvmti unwind code sources classfile calls accounting writer
    control)
  add_subdirectory(${folder})
endforeach()

# What may run in a signal handler is checked file by file, in the objects that users get.
if(NOT JLOUPE_SANITIZE)
  set_target_properties(agent_arch agent_os agent_store agent_native agent_hotspot agent_unwind
    agent_sources PROPERTIES UNITY_BUILD OFF)
endif()
