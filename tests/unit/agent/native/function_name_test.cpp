#include "agent/native/function_name.h"

#include <fstream>

#include "support.h"

namespace jloupe::agent {
namespace {

using FunctionNames = NativeTest;

TEST_F(FunctionNames, KeepTheQualifiedNameAndNothingElse) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"_ZN9JavaCalls11call_helperEP9JavaValueRK12methodHandleP17JavaCallArgumentsP10JavaThread",
       "JavaCalls::call_helper"},
      {"_ZN1A1fEv.isra.0.cold", "A::f"},
      {"_ZN1A1fEv.avx2.1", "A::f"},
      {"_ZNKR1A1fB5cxx11Ev@@V_1", "A::f"},
      {"_ZN12_GLOBAL__N_11A1fEv", "(anonymous namespace)::A::f"},
      {"_Z1fIiESt6vectorIT_SaIS1_EES1_", "f<int>"},
      {"_Z1fIPFviEEPKcT_", "f<void (*)(int)>"},
      {"_Z1fIiEPFvcET_", "f<int>"},
      {"_Z1fIiERA3_T_v", "f<int>"},
      {"_Z1fILi1EEN1AIXltT_Li3EEE4typeEv", "f<1>"},
      {"_Z1fIiEDTplfp_fp_ET_", "f<int>"},
      {"_ZNK1AclEi", "A::operator()"},
      {"_ZN1AixEi", "A::operator[]"},
      {"_ZN1AptEv", "A::operator->"},
      {"_ZN1AdeEv", "A::operator*"},
      {"_ZN1AnaEm", "A::operator new[]"},
      {"_ZdlPv", "operator delete"},
      {"_ZlsIiER1AS1_T_", "operator<< <int>"},
      {"_ZltIiEb1AT_", "operator< <int>"},
      {"_ZgtIiEb1AT_", "operator><int>"},
      {"_ZNK1AcvPKcEv", "A::operator char const*"},
      {"_ZNK1AcvPFvvEEv", "A::operator void (*)()"},
      {"_ZNK1Acv6newestEv", "A::operator newest"},
      {"_Z11my_operatorv", "my_operator"},
      {"_ZZNK1A1fEiENKUlcE_clEc", "A::f::{lambda(char)#1}::operator()"},
      {"_ZZ1fvENKUlT_E_clIiEEDaS_", "f::{lambda(auto:1)#1}::operator()<int>"},
      {"_ZN1A1fIZ1gvEUlvE_EEvS99_", "A::f<g()::{lambda()#1}>"},  // A parameter cannot be read.
      {"_ZN1A1fIN1BIiEES99_EEvv", "A::f<...>"},                  // Nor can an argument.
      {"_ZThn8_N1A1fEi", "non-virtual thunk to A::f"},
      {"_ZN4core3ptr13drop_in_place17h0123456789abcdefE",
       "core::ptr::drop_in_place::h0123456789abcdef"},
  };
  for (const auto& [symbol, expected] : cases) {
    EXPECT_EQ(functionNameOf(symbol).name, expected) << symbol;
    EXPECT_TRUE(functionNameOf(symbol).demangled) << symbol;
  }
}

TEST_F(FunctionNames, OfOtherLanguagesLoseOnlyCompilerSuffixesAndVersions) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"f", "f"},
      {"inflate.part.0.cold", "inflate"},
      {"memcpy@GLIBC_2.2.5", "memcpy"},
      {"runtime.partition", "runtime.partition"},
      {"_Znot mangled", "_Znot mangled"},
  };
  for (const auto& [symbol, expected] : cases) {
    EXPECT_EQ(functionNameOf(symbol).name, expected);
    EXPECT_FALSE(functionNameOf(symbol).demangled) << symbol;
  }
}

TEST_F(FunctionNames, AConstTemplateWithParametersThatCannotBeReadKeepsItsName) {
  EXPECT_EQ(functionNameOf("_ZNK5Order4lessIiEEDaRKT_Qzz").name, "Order::less<int>");
}

std::string withoutAbiTags(std::string name) {
  for (std::size_t at = 0; (at = name.find("[abi:")) != std::string::npos;) {
    name.erase(at, name.find(']', at) + 1 - at);
  }
  return name;
}

// c++filt keeps the parameters of a thunk's target and of the function around a lambda, so those
// names are left to the cases above.
TEST_F(FunctionNames, AgreeWithCxxfilt) {
  std::vector<std::string> symbols;
  for (const auto& functions : {functionsAccordingToNm(libstdcxx(), "--dynamic"),
                                functionsAccordingToNm(executable(), "--no-sort")}) {
    for (const Symbol& each : functions)
      symbols.push_back(each.name.substr(0, each.name.find('@')));
  }
  std::erase_if(symbols, [](const std::string& symbol) {
    return !symbol.starts_with("_Z") || symbol.find_first_of("TGZ", 2) == 2;
  });
  const std::string list = scratch / "symbols";
  {
    std::ofstream file(list);
    for (const std::string& symbol : symbols) file << symbol << '\n';
  }
  const std::vector<std::string> expected =
      outputOf({"c++filt", "--no-params", "--no-verbose", "@" + list});
  ASSERT_EQ(expected.size(), symbols.size());
  std::size_t compared = 0;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const NativeName name = functionNameOf(symbols[i]);
    if (!name.demangled) continue;  // The two demanglers may differ in age.
    ASSERT_EQ(name.name, withoutAbiTags(expected[i])) << symbols[i];
    ++compared;
  }
  EXPECT_GT(compared, 3000);
}

}  // namespace
}  // namespace jloupe::agent
