#include "tool/import/properties.h"

#include "tool/cli/jip_properties.h"
#include "tool/profile/errors.h"
#include "unit/tool/support.h"

namespace jloupe::tool {
namespace {

using PropertiesFile = InFolder;

TEST_F(PropertiesFile, IsReadAsJavaReadsIt) {
  EXPECT_THAT(
      readProperties(
          write("a", "# note\n! note\n\n a = 1 \nb:2\nc 3\nd\\ e=x,\\\n   y\nf=\\u7dda\\t\ng\n")),
      ElementsAre(FieldsAre("a", "1", 4), FieldsAre("b", "2", 5), FieldsAre("c", "3", 6),
                  FieldsAre("d e", "x,y", 7), FieldsAre("f", "線\t", 9), FieldsAre("g", "", 10)));
}

TEST_F(PropertiesFile, OfJipMeansTheSameHoweverItWasSaved) {
  for (const char* text : {"include=com.a,org.b\ntrack.object.alloc=on\n",
                           "\xef\xbb\xbfInclude = com.a, org.b\r\n\r\nTrack.Object.Alloc: ON",
                           "include=com.a;\\\r  org.b\rtrack.object.alloc\tyes\r"}) {
    GivenFlags flags;
    readJipProperties(write("profile.properties", text), flags);
    const CallOptions calls = requestOf(flags).options.calls;
    EXPECT_THAT(calls.included, ElementsAre("com.a*", "org.b*")) << text;
    EXPECT_TRUE(calls.counts_allocations) << text;
  }
}

TEST_F(PropertiesFile, OfJipNamesTheLineOfABadValue) {
  GivenFlags flags;
  EXPECT_THAT([&] { readJipProperties(write("profile.properties", "\noutput=pdf\n"), flags); },
              ThrowsMessage<Failure>(HasSubstr("line 2: output cannot be \"pdf\"")));
}

}  // namespace
}  // namespace jloupe::tool
