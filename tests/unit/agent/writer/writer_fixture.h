#pragma once

#include <gmock/gmock.h>

#include "unit/agent/writer/decoder.h"
#include "unit/agent/writer/fake_jvm.h"

namespace jloupe::agent {

class WriterFixture : public testing::Test {
 protected:
  decoder::Recording read(const std::string& name = "profile.jfr") {
    return decoder::decode(readFile(jvm.folder / name));
  }

  decoder::Recording stopAndRead(Writer& writer) {
    EXPECT_TRUE(writer.stop());
    return read();
  }

  FakeJvm jvm;
};

}  // namespace jloupe::agent
