package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.gateway.schema.TableLocks;
import org.shardscope.engine.gateway.session.charset.ClientCharsets;
import org.shardscope.engine.gateway.session.input.ClientFiles;
import org.shardscope.engine.gateway.session.input.PreparedSql;
import org.shardscope.engine.gateway.session.show.GatewayStats;
import org.shardscope.engine.gateway.shard.Diagnostics;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.gateway.shard.ShardLink;
import org.shardscope.engine.gateway.shard.StatementShards;
import org.shardscope.engine.gateway.shard.TransactionOptions;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Reply;

/** All that a session remembers between statements. Other threads read only the final and volatile fields. */
final class SessionState {
    final GatewayServices services;
    final int id;
    final String host;
    final Runnable disconnect;
    final ShardLink link;
    final TableLocks.Holder tableLocks;
    final WriteThrottle throttle = new WriteThrottle(this);
    final StatementMeter meter = new StatementMeter(this);
    /** The variables that the gateway keeps from the servers and only reports back, where a client has set them. */
    final Map<String, Expression.Literal> kept = new HashMap<>();

    final Map<String, PreparedSql> namedStatements = new HashMap<>();

    /** Undoes what holds only for the running statement. */
    final Deque<Runnable> afterStatement = new ArrayDeque<>();

    final SessionChanges changes = new SessionChanges(kept);

    volatile Target target = Target.NONE;
    volatile @Nullable String runningSql;
    volatile long activitySince = System.nanoTime();

    String statsLabel = GatewayStats.label(Target.NONE);

    @Nullable
    ClientFiles clientFiles;

    BooleanSupplier clientHasLeft = () -> false;
    ClientCharsets charsets;
    Dialect dialect;
    PlannerKind planner;
    Store store = Store.AUTO;
    /** The Vitess whose refusals are the session's too. */
    @Nullable
    VitessVersion compatibility;

    boolean autocommit = true;
    /** What SET TRANSACTION chose for the next transaction only. */
    UnaryOperator<TransactionOptions> nextTransaction = UnaryOperator.identity();

    long rowCount;
    LongSupplier foundRows = () -> 0;
    Diagnostics diagnostics = new Diagnostics();
    Diagnostics previousDiagnostics = diagnostics;
    /** Set by COMMIT RELEASE. */
    boolean ending;
    /** Whether the client is Shardscope itself. */
    boolean ours = true;

    SessionState(GatewayServices services, String host, Runnable disconnect) {
        this.services = services;
        this.id = services.sessions().nextId();
        this.host = host;
        this.disconnect = disconnect;
        link = new ShardLink(services.coordinator);
        tableLocks = services.tableLocks.newHolder(link::checkInterrupt);
        charsets = ClientCharsets.of(services.server(), services.server().defaultCollation());
        dialect = services.server().dialect();
        planner = services.planner;
    }

    /** Forgets all but the database. */
    void reset(Collation collation, boolean reportsFoundRows) {
        link.reset(new ConnectionSettings(reportsFoundRows, Map.of()));
        tableLocks.endUse();
        tableLocks.keepOnly(Map.of());
        kept.clear();
        namedStatements.clear();
        setCharsets(ClientCharsets.of(services.server(), collation));
        dialect = services.server().dialect();
        planner = services.planner;
        store = services.globals.store;
        compatibility = services.globals.compatibility;
        link.setOptions(link.options().withMode(services.globals.transactionMode));
        autocommit = true;
        nextTransaction = UnaryOperator.identity();

        rowCount = 0;
        foundRows = () -> 0;
        changes.clear();
        diagnostics = new Diagnostics();
    }

    void setCharsets(ClientCharsets changed) {
        Map<String, String> before = charsets.variables();
        changed.variables().forEach((name, value) -> {
            if (!value.equals(before.get(name))) {
                changes.variable(name, value);
            }
        });
        charsets = changed;
        // Always named: a connection's own default is utf8mb4's, and DEFAULT would give the server's.
        ConnectionSettings settings = link.settings()
                .with("collation_connection", "'" + changed.connection().name() + "'");
        link.setSettings(
                changed.sendsUtf8mb3()
                        ? settings.with("character_set_client", "'utf8mb3'")
                        : settings.without("character_set_client"));
    }

    /** A target that names only a tablet type keeps the keyspace. */
    void use(String text) {
        Target parsed = Target.parse(text);
        Target chosen = parsed.keyspace() == null ? new Target(target.keyspace(), null, parsed.tabletType()) : parsed;
        if (chosen.keyspace() != null) {
            Keyspace keyspace = catalog().keyspace(chosen.keyspace());
            if (chosen.destination() != null) {
                keyspace.shardsFor(chosen.destination());
            }
        }
        link.setTabletType(chosen.tabletType());
        target = chosen;
        changes.schema(chosen.keyspace());
        statsLabel = GatewayStats.label(chosen);
    }

    /** The session's sql_mode, to search for a flag. */
    String sqlMode() {
        return link.settings()
                .variables()
                .getOrDefault("sql_mode", services.server().sqlMode());
    }

    Catalog catalog() {
        return services.catalog();
    }

    /** The shards that the client aimed at with USE, or none. */
    List<ShardId> chosenShards() {
        Target now = target;
        return now.destination() == null || now.keyspace() == null
                ? List.of()
                : catalog().keyspace(now.keyspace()).shardsFor(now.destination());
    }

    /** The keyspace that a name belongs to, as a server would take it. */
    String keyspaceOf(@Nullable String qualifier) {
        String name = qualifier != null ? qualifier : target.keyspace();
        if (name == null) {
            throw Failures.noDatabase();
        }
        return catalog().keyspace(name).name();
    }

    /** Where routing rules send a table. Empty for a name that the statement will fail on, or that is a CTE's. */
    Optional<String> keyspaceHolding(TableName table) {
        try {
            return Optional.of(catalog()
                    .findTable(table.schema(), table.name(), target.keyspace())
                    .keyspace()
                    .name());
        } catch (SqlError notInVSchema) {
            return Optional.ofNullable(table.schema() != null ? table.schema() : target.keyspace())
                    .filter(name -> catalog().findKeyspace(name) != null);
        }
    }

    /** A keyspace whose servers can answer what concerns no table. */
    String anyKeyspace() {
        String own = target.keyspace();
        return own != null && catalog().findKeyspace(own) != null
                ? own
                : catalog().keyspaces().getFirst().name();
    }

    /** Asks what any shard knows, outside the transaction: of the one that the client chose, if it did. */
    Reply onOneShard(String keyspace, String sql, PlanType type) {
        List<ShardId> chosen = chosenShards();
        return link.run(
                false,
                diagnostics,
                shards -> chosen.isEmpty() || !chosen.getFirst().keyspace().equals(keyspace)
                        ? shards.onAnyShard(keyspace, sql, type)
                        : shards.aside(new ShardQuery(chosen.getFirst(), sql), type));
    }

    /** Runs part of a statement with one variable set otherwise. */
    <T> T with(String variable, String constant, Supplier<T> work) {
        String before = link.settings().variables().get(variable);
        link.setSettings(link.settings().with(variable, constant));
        try {
            return work.get();
        } finally {
            link.setSettings(
                    before == null
                            ? link.settings().without(variable)
                            : link.settings().with(variable, before));
        }
    }

    /** Gives every shard and every step of the work one {@code NOW()}. */
    <T> T atOneTime(Supplier<T> work) {
        return with(
                "timestamp",
                link.settings().variables().getOrDefault("timestamp", StatementShards.timestampOfNow()),
                work);
    }

    /** A pooled connection's own {@code @@collation_database} goes back to the server's default when it is reset. */
    Collation collationOf(String keyspace) {
        String sql = "SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = "
                + Expression.Literal.string(keyspace).sql();
        String name = link.askAside(
                keyspace,
                connection -> requireNonNullElse(
                        connection.server().query(sql).getFirst().text(0), ""));
        return services.server()
                .collations()
                .byName(name)
                .orElse(services.server().defaultCollation());
    }

    void requireWritable() {
        if (target.tabletType() != TabletType.PRIMARY) {
            throw new SqlError(
                    ErrorCode.READ_ONLY_SERVER,
                    "The target '%s' is read-only. Writes need a primary".formatted(target));
        }
        if (requireNonNullElse(link.openTransaction(), nextTransaction.apply(link.options()))
                .readOnly()) {
            throw new SqlError(ErrorCode.READ_ONLY_TRANSACTION, "Cannot execute statement in a READ ONLY transaction");
        }
    }

    void begin(UnaryOperator<TransactionOptions> adjust) {
        TransactionOptions options = adjust.apply(nextTransaction.apply(link.options()));
        link.begin(target.tabletType() == TabletType.PRIMARY ? options : options.withReadOnly(true));
        nextTransaction = UnaryOperator.identity();
    }

    void commit() {
        try {
            link.commit(diagnostics);
        } finally {
            tableLocks.endUse();
        }
    }
}
