# The target `fleet` builds a real OpenTelemetry Collector and fetches Spark, for `make soak`.
file(GLOB collector collector/*)
add_custom_command(OUTPUT collector
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-collector ${CMAKE_CURRENT_BINARY_DIR}/collector
  DEPENDS ${collector} COMMENT "Building an OpenTelemetry Collector" VERBATIM)

set(spark ${CMAKE_CURRENT_SOURCE_DIR}/spark)
add_custom_command(OUTPUT job.jar
  COMMAND ${JLOUPE_MVN} --quiet --batch-mode --file ${spark}/pom.xml dependency:copy-dependencies
          -DoutputDirectory=${CMAKE_CURRENT_BINARY_DIR}/jars
  COMMAND ${JLOUPE_USUAL_JDK}/bin/javac --release 17 -proc:none -Werror -Xlint:all,-path,-classfile -cp "jars/*" -d job
          ${spark}/SlowStage.java
  COMMAND ${JLOUPE_USUAL_JDK}/bin/jar cf job.jar -C job .
  DEPENDS ${spark}/pom.xml ${spark}/SlowStage.java COMMENT "Fetching Spark from Maven Central" USES_TERMINAL VERBATIM)

add_custom_target(fleet DEPENDS collector job.jar)
