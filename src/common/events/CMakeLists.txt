jloupe_folder(common/events USES common_jfr)
# The catalog is an object of its own, so that a test can link one with a row more.
set_source_files_properties(catalog.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
