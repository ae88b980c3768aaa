jloupe_unit_test(agent/sources USES agent_sources)

# Unoptimized code and sanitizers call more than what users run.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT JLOUPE_SANITIZE)
  foreach(folder arch os store native hotspot unwind sources)
    list(APPEND objects $<TARGET_OBJECTS:agent_${folder}>)
  endforeach()
  add_test(NAME SignalHandlers.AllocateLockAndThrowNothing
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-signal-safety ${objects} COMMAND_EXPAND_LISTS)
  set_tests_properties(SignalHandlers.AllocateLockAndThrowNothing PROPERTIES LABELS unit)
endif()
