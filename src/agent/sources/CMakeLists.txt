jloupe_folder(agent/sources
  USES agent_classfile agent_jvm agent_threads agent_unwind agent_writer common_perf probe_class)
# The list is an object of its own, so that a test can link one with a source more.
set_source_files_properties(source_list.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
