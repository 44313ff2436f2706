package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.gateway.schema.TableLocks;
import org.shardscope.engine.gateway.shard.Isolation;
import org.shardscope.engine.gateway.shard.ShardLink;
import org.shardscope.engine.gateway.shard.TransactionOptions;
import org.shardscope.engine.sql.Expression.SystemVariable.Scope;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Access;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The statements that begin, shape and end transactions, and LOCK TABLES, which ends them too. */
final class TransactionControl {
    private TransactionControl() {}

    static SqlError alreadyInProgress() {
        return new SqlError(
                ErrorCode.TRANSACTION_IN_PROGRESS,
                "Transaction characteristics can't be changed while a transaction is in progress");
    }

    static void begin(Statement.Begin begin, SessionState session) {
        session.commit();
        session.tableLocks.keepOnly(Map.of());
        session.begin(options -> withAccess(options, begin.access()));
        if (begin.consistentSnapshot()) {
            session.link.openSnapshot();
        }
    }

    static void end(boolean commit, boolean chain, boolean release, SessionState session) {
        TransactionOptions ended = session.link.openTransaction();
        session.nextTransaction = UnaryOperator.identity();
        if (commit) {
            session.commit();
        } else {
            session.link.rollback();
        }
        if (chain) {
            session.begin(options -> requireNonNullElse(ended, options));
        }
        session.ending = release;
    }

    /** With autocommit off, the first statement that touches a table begins a transaction. */
    static void beginIfImplied(SessionState session) {
        if (!session.autocommit && session.link.openTransaction() == null) {
            session.begin(UnaryOperator.identity());
        }
        // Otherwise the statement is itself the next transaction.
        session.nextTransaction = UnaryOperator.identity();
    }

    static void savepoint(String name, SessionState session) {
        beginIfImplied(session);
        session.link.savepoint(name);
    }

    static void setAutocommit(boolean on, SessionState session) {
        if (on && !session.autocommit) {
            session.commit();
        }
        session.autocommit = on;
        session.changes.variable("autocommit", on ? "ON" : "OFF");
    }

    static void setIsolation(Isolation isolation, SessionState session) {
        ShardLink link = session.link;
        link.setOptions(link.options().withIsolation(isolation));
        Stream.of("tx_isolation", "transaction_isolation")
                .forEach(name -> session.changes.variable(name, isolation.variableValue()));
        link.setSettings(link.settings()
                .with(session.services.server().isolationVariable(), "'" + isolation.variableValue() + "'"));
    }

    static void setTransaction(Statement.SetTransaction set, SessionState session) {
        Isolation isolation = set.isolation() == null ? null : Isolation.ofVariable(set.isolation());
        if (set.scope() == Scope.SESSION) {
            if (isolation != null) {
                setIsolation(isolation, session);
            }
            session.link.setOptions(withAccess(session.link.options(), set.access()));
        } else if (set.scope() != Scope.UNSPECIFIED) {
            throw SqlError.unsupported("SET " + set.scope() + " TRANSACTION");
        } else if (session.link.openTransaction() != null) {
            throw alreadyInProgress();
        } else {
            TransactionOptions chosen = withAccess(session.nextTransaction.apply(session.link.options()), set.access());
            session.nextTransaction = options -> options.withReadOnly(chosen.readOnly())
                    .withIsolation(requireNonNullElse(isolation, chosen.isolation()));
        }
    }

    static void lockTables(Statement.LockTables statement, SessionState session) {
        session.commit();
        session.tableLocks.keepOnly(Map.of());
        Map<TableName, Boolean> wanted = new HashMap<>();
        for (Statement.LockTables.TableLock lock : statement.locks()) {
            TableName name = new TableName(
                    session.keyspaceOf(lock.table().schema()), lock.table().name());
            Schema schema = requireNonNull(
                    session.catalog().keyspace(requireNonNull(name.schema())).schema());
            boolean isView = schema.views().containsKey(name.name());
            if (!isView && !schema.tables().containsKey(name.name())) {
                throw new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '" + name + "' doesn't exist");
            }
            wanted.merge(isView ? TableLocks.ANY_TABLE : name, lock.mode().contains("write"), Boolean::logicalOr);
        }
        // A replica changes by replication alone, which no lock here could stop.
        if (session.target.tabletType() != TabletType.PRIMARY) {
            throw SqlError.unsupported("LOCK TABLES on a replica. Read inside a transaction");
        }
        session.throttle.admit(wanted.keySet().stream()
                .filter(table -> wanted.getOrDefault(table, false))
                .toList());
        session.tableLocks.lock(wanted);
    }

    static void unlockTables(SessionState session) {
        if (session.tableLocks.holdsLocks()) {
            session.commit();
        }
        session.tableLocks.keepOnly(Map.of());
    }

    private static TransactionOptions withAccess(TransactionOptions options, Access access) {
        return access == Access.UNSPECIFIED ? options : options.withReadOnly(access == Access.READ_ONLY);
    }
}
