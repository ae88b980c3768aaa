#include "tool/import/jfr/readers/jvm_information.h"

#include <algorithm>

#include "common/jvm/secrets.h"

namespace jloupe::tool::jfr_import {
namespace {

// The `value` of the first event of that type in which `field` has that text. Empty if none has.
std::string findValue(const Chunk& chunk, const Constants& constants, std::string_view type_name,
                      std::string_view field, std::string_view text) {
  const Type* type = chunk.metadata->find(type_name);
  if (type == nullptr) return "";
  for (const Event& event : chunk.events) {
    if (event.type != type) continue;
    try {
      Cursor cursor = chunk.fieldsOf(event);
      const Record record(*type, cursor);
      if (constants.text(record, field) == text) return constants.text(record, "value");
    } catch (const Malformed&) {
      continue;  // The reader of events reports it.
    }
  }
  return "";
}

}  // namespace

std::optional<Jvm> jvmOf(const Chunk& chunk, const Constants& constants) {
  const Type* type = chunk.metadata->find("jdk.JVMInformation");
  const auto event = std::ranges::find(chunk.events, type, &Event::type);
  if (type == nullptr || event == chunk.events.end()) return std::nullopt;
  Cursor cursor = chunk.fieldsOf(*event);
  const Record record(*type, cursor);
  const JvmArguments recorded{.of_jvm = constants.text(record, "jvmArguments"),
                              .application = constants.text(record, "javaArguments")};
  const std::string class_path = classPathOf(chunk, constants);
  return Jvm{.name = constants.text(record, "jvmName"),
             .version = constants.text(record, "jvmVersion"),
             .main_class = std::string(mainClassOf(recorded.application, class_path)),
             .pid = record.number("pid"),
             .start_millis = record.number("jvmStartTime"),
             .arguments = shareableArguments(recorded.of_jvm),
             .application = shareableCommand(recorded.application, class_path),
             .with_secrets = recorded,
             .was_recorded_with_secrets = wasRecordedWithSecrets(chunk, constants)};
}

std::string classPathOf(const Chunk& chunk, const Constants& constants) {
  return findValue(chunk, constants, "jdk.InitialSystemProperty", "key", kClassPathProperty);
}

bool wasRecordedWithSecrets(const Chunk& chunk, const Constants& constants) {
  return chunk.metadata->find("jloupe.Recording") != nullptr &&
         findValue(chunk, constants, "jdk.ActiveSetting", "name", kKeepsArgumentsSetting) == "true";
}

}  // namespace jloupe::tool::jfr_import
