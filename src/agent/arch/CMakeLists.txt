# Only the chosen CPU's folder is compiled. It is on the include path, so that each neutral header
# here finds the CPU's part of it as <cpu_NAME.h>.
set(cpu_folder ${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_SYSTEM_PROCESSOR})
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${cpu_folder}/*.cpp)
add_library(agent_arch STATIC ${sources})
target_include_directories(agent_arch PUBLIC ${PROJECT_SOURCE_DIR}/src ${cpu_folder})
