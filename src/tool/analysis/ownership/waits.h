#pragma once

#include "tool/analysis/ownership/method_set.h"
#include "tool/analysis/ownership/users_code.h"

namespace jloupe::tool {

// Globs, as MethodSet takes them, for the calls that wait for a lock and for an item of a pool.
inline constexpr const char* kLockingCalls =
    "java.util.concurrent.locks.ReentrantLock.*ock* "
    "java.util.concurrent.locks.ReentrantReadWriteLock$*Lock.*ock* "
    "java.util.concurrent.locks.StampedLock.*Lock* ObjectMonitor::enter* ObjectMonitor::EnterI "
    "*monitorenter* *complete_monitor_locking*";

inline constexpr const char* kBorrowingCalls =
    "com.zaxxer.hikari.pool.HikariPool.getConnection org.apache.commons.pool*.borrowObject "
    "org.apache.tomcat.*.borrowConnection org.apache.tomcat.*.borrowObject "
    "com.mchange.v2.resourcepool.BasicResourcePool.awaitAvailable "
    "com.alibaba.druid.pool.DruidDataSource.*Last io.agroal.pool.ConnectionPool.getConnection "
    "org.h2.jdbcx.JdbcConnectionPool.getConnection oracle.ucp.*.borrowConnection* "
    "org.apache.http.pool.AbstractConnPool.getPoolEntryBlocking "
    "org.apache.hc.*.PoolingHttpClientConnectionManager$*.get "
    "com.mongodb.internal.connection.ConcurrentPool.get java.util.concurrent.Semaphore.*cquire*";

inline constexpr const char* kPermitCalls = "java.util.concurrent.Semaphore.*cquire*";

// Tells threads that have nothing to do from those that are held up in their work.
class Waits {
 public:
  Waits(const Stacks& stacks, const UsersCode& users);

  // Whether a thread that is off the CPU in this recorded stack only waits for work.
  [[nodiscard]] bool isForWork(Stack stack) const;
  // Whether the user's own pool waits there for an item in its queue.
  [[nodiscard]] bool isForOwnPool(Stack stack) const;

  // By sample, for an event with states.
  [[nodiscard]] bool isIdle(const Profile& profile, const Sample& sample) const;

 private:
  [[nodiscard]] bool isForSignal(Stack stack) const;

  const Stacks& stacks_;
  const UsersCode& users_;
  MethodSet for_work_;
  MethodSet on_queue_;
  MethodSet of_main_;
  MethodSet without_end_;
  MethodSet held_up_;
  MethodSet lending_;
  MethodSet for_permit_;
  MethodSet starting_thread_;
  mutable IdVector<StackId, std::optional<bool>> verdicts_;
};

}  // namespace jloupe::tool
