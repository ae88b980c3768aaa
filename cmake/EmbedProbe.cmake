# A script. Writes probe_class.cpp in the current folder, from the class file INPUT.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${hex})
file(WRITE probe_class.cpp "#include <string_view>
using namespace std::literals;
namespace jloupe::agent { extern const std::string_view kProbeClassFile = \"${escaped}\"sv; }
")
