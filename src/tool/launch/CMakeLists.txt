jloupe_folder(tool/launch EXCEPT linux USES tool_profile common_options common_os absl::strings)
if(NOT JLOUPE_PORTABLE)
  jloupe_folder(tool/launch/linux USES tool_launch common_perf)
endif()
