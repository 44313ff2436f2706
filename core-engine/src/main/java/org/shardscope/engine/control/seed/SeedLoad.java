package org.shardscope.engine.control.seed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.RateLimiter;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.dump.DumpEntry;
import org.shardscope.engine.control.dump.DumpNotes;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.LiteralRows;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.SqlEdit;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;

/** Runs a dump on a new cluster, in its order, and stops at the first statement that fails. */
public final class SeedLoad {
    private static final String VIEWS = "Left out, as the cluster cannot run them";

    private final Seed seed;
    private final Dump dump;
    private final ServerKind server;
    private final LoadSession session;
    private final RowLoad rows;
    private final DumpNotes notes = new DumpNotes();
    private final ServerTranslation translation;
    private final ObjDoubleConsumer<String> progress;
    private final RateLimiter pace = Dump.pace();
    private long rowsDone;

    private SeedLoad(Seed seed, Dump dump, LocalTopology topology, ObjDoubleConsumer<String> progress) {
        this.seed = seed;
        this.dump = dump;
        this.progress = progress;
        server = topology.binary().kind();
        session = new LoadSession(topology.gateway(), seed.keyspace(), this::report);
        rows = new RowLoad(topology, session, dump.isBulk(), notes);
        translation = new ServerTranslation(server, notes);
    }

    /**
     * A dump that {@link Dump#isBulk} needs shards with no replicas.
     *
     * @param progress gets a message and the share that is done
     * @return what was converted or left out, in sentences
     */
    public static List<String> run(Seed seed, Dump dump, LocalTopology topology, ObjDoubleConsumer<String> progress) {
        SeedLoad load = new SeedLoad(seed, dump, topology, progress);
        try (load.session;
                load.rows) {
            progress.accept("Loading " + dump.name(), 0);
            dump.replay(load.session.charsets().server().dialect(), load::take);
            load.finish();
        } catch (SqlError e) {
            throw DumpEntry.failure(dump.name(), e);
        }
        return Stream.concat(dump.notes().stream(), load.notes.sentences().stream())
                .toList();
    }

    private void take(DumpEntry entry) {
        if (Thread.currentThread().isInterrupted()) {
            throw new EngineException("The start was cancelled.");
        }
        try {
            if (entry.rows() instanceof LiteralRows given) {
                rows.insert(entry, given, homesOf(entry, given.table()).getFirst());
                rowsDone += given.size();
                if (pace.tryAcquire()) {
                    report(String.format(
                            Locale.ROOT,
                            "Loading %s: %,d of %,d rows in all",
                            given.table().name(),
                            rowsDone,
                            dump.rowCount()));
                }
            } else {
                run(entry);
            }
        } catch (SqlError e) {
            String message = e.getMessage();
            if (entry.statement() instanceof Ddl ddl && ddl.detail() instanceof CreateTable) {
                message += ", in the table " + ddl.names().getFirst().name()
                        + (dump.isOfOtherKindThan(server)
                                ? ". It is from another kind of server, which --mysqld can name"
                                : "");
            }
            throw DumpEntry.failure(entry.place(), e.reworded(message));
        }
    }

    private void run(DumpEntry entry) {
        switch (entry.statement()) {
            case Statement.SetVariables _ -> {
                session.run(translation.apply(entry.sql(), entry.dialect()));
                rows.forgetSettings();
            }
            case Statement.Use use -> {
                Target named = Target.parse(use.target());
                session.use(new Target(keyspaceOf(entry.database()), named.destination(), named.tabletType()));
            }
            case Statement.Begin _, Statement.Commit _ -> session.run(entry.sql());
            case Ddl ddl -> {
                rows.settle();
                if (ddl.kind() == ObjectKind.DATABASE) {
                    database(entry, ddl);
                } else {
                    define(entry, ddl);
                }
            }
            case Statement.Insert insert -> {
                rows.settle();
                TableName table = insert.table().name();
                String home = homesOf(entry, table).getFirst();
                boolean moved = !home.equals(keyspaceOf(entry.databaseOf(table)));
                session.runIn(moved ? home : session.target().toString(), renamed(entry, ""));
                rows.keepToGateway(session.catalog().findTable(home, table.name(), TabletType.PRIMARY));
                rowsDone += insert.source() instanceof Query.Values values
                        ? values.rows().size()
                        : 0;
            }
            case null, default -> {
                rows.settle();
                session.run(renamed(entry, ""));
            }
        }
    }

    /** The keyspace is there already, so it only takes the database's collation. */
    private void database(DumpEntry entry, Ddl ddl) {
        String name = keyspaceOf(
                ddl.names().isEmpty()
                        ? entry.database()
                        : ddl.names().getFirst().name());
        Keyspace keyspace = session.catalog().findKeyspace(name);
        boolean empty = keyspace == null
                || (keyspace.schema() instanceof Schema schema
                        && schema.tables().isEmpty());
        String quoted = Printer.identifier(name);
        if (!(ddl.detail() instanceof DdlDetail.DatabaseOptions options)) {
            if (!empty) {
                session.run("DROP DATABASE " + quoted);
            }
            return;
        }
        if (keyspace == null) {
            session.run("CREATE DATABASE " + quoted);
            notes.add("Other databases, which became unsharded keyspaces", name);
        }
        if (!options.characters().isEmpty() && (empty || ddl.action() == Ddl.Action.ALTER)) {
            String characters = options.characters().stream()
                    .map(option -> option.name() + " " + option.value())
                    .collect(joining(" "));
            session.run(translation.apply("ALTER DATABASE " + quoted + " " + characters, entry.dialect()));
        }
    }

    private void define(DumpEntry entry, Ddl ddl) {
        TableName first = ddl.names().getFirst();
        String own = keyspaceOf(entry.databaseOf(first));
        List<String> homes = ddl.kind() == ObjectKind.VIEW ? List.of(own) : homesOf(entry, first);
        reportIfDue("Defining " + first.name());
        for (String home : homes) {
            if (ddl.action() == Ddl.Action.DROP
                    && ddl.conditional()
                    && ddl.kind() != ObjectKind.INDEX
                    && ddl.names().stream().noneMatch(name -> exists(home, name))) {
                continue;
            }
            String sql =
                    translation.apply(renamed(entry, home.equals(own) ? "" : entry.databaseOf(first)), entry.dialect());
            try {
                // On shards that are named, the gateway does not follow a routing rule.
                boolean standsIn = seed.vschemas().routingRules().redirects(home, first.name())
                        && session.catalog().keyspace(home).sharded();
                session.runIn(
                        standsIn
                                ? home + "[-]"
                                : home.equals(own) ? session.target().toString() : home,
                        sql);
            } catch (SqlError e) {
                // A view holds no rows, and may call a function that was left out, or read another database.
                if (ddl.kind() != ObjectKind.VIEW || !(seed.complete() || dump.leftOutPrograms())) {
                    throw e;
                }
                notes.add(
                        VIEWS,
                        "view %s (line %d: %s)"
                                .formatted(first.name(), entry.piece().line(), e.getMessage()));
            }
            if (session.catalog().keyspace(home).findTable(first.name()) instanceof Table table
                    && table.schema() != null) {
                if (ddl.detail() instanceof CreateTable create && create.asSelect() != null) {
                    rows.keepToGateway(table);
                }
                if (seed.complete()) {
                    session.makeTablesFor(
                            table,
                            needed -> dump.databases().stream()
                                    .anyMatch(database -> dump.defines(database, needed.name())
                                            && dump.homesOf(database, needed.name(), seed.vschemas())
                                                    .contains(needed.keyspace().name())));
                }
            }
        }
    }

    private boolean exists(String keyspace, TableName name) {
        return session.catalog().keyspace(keyspace).schema() instanceof Schema schema
                && (schema.tables().containsKey(name.name()) || schema.views().containsKey(name.name()));
    }

    /** The statement with each database under its keyspace's name, and with none where it was {@code dropped}. */
    private String renamed(DumpEntry entry, String dropped) {
        SqlEdit edit = new SqlEdit(entry.sql(), entry.dialect());
        for (int i = 0; i + 2 < edit.size(); i++) {
            String database = edit.word(i).value();
            if (edit.key(i + 1).equals(".")
                    && !edit.key(i - 1).equals(".")
                    && dump.defines(database, edit.word(i + 2).value())) {
                edit.replace(i, i + 1, database.equals(dropped) ? "" : Printer.identifier(keyspaceOf(database)) + ".");
            }
        }
        return edit.sql();
    }

    private void finish() {
        rows.settle();
        session.commit();
        session.use(Target.parse(seed.keyspace()));
        session.run("SET autocommit = 1");
        if (!notes.under(VIEWS).isEmpty()) {
            session.catalog().keyspaces().forEach(this::dropBrokenViews);
        }
        for (String database : dump.databases()) {
            for (String name : dump.tablesOf(database)) {
                for (String home : dump.homesOf(database, name, seed.vschemas())) {
                    if (session.catalog().keyspace(home).findTable(name) instanceof Table table) {
                        session.setSequenceOf(table, dump.counter(database, name));
                    }
                }
            }
        }
    }

    /** A dump can define a view on the placeholder of another, which is then left out. */
    private void dropBrokenViews(Keyspace keyspace) {
        for (String view :
                new TreeSet<>(requireNonNull(keyspace.schema()).views().keySet())) {
            String name = Printer.identifier(view);
            try {
                session.runIn(
                        keyspace.name() + ":" + keyspace.shards().getFirst().name(),
                        "SELECT * FROM " + name + " LIMIT 0");
            } catch (SqlError e) {
                session.runIn(keyspace.name(), "DROP VIEW " + name);
                notes.add(VIEWS, "view %s (it reads one that was left out)".formatted(view));
            }
        }
    }

    private String keyspaceOf(String database) {
        return dump.keyspaceOf(database, seed.vschemas());
    }

    private List<String> homesOf(DumpEntry entry, TableName table) {
        String database = entry.databaseOf(table);
        List<String> homes = dump.homesOf(database, table.name(), seed.vschemas());
        // A plain schema file says itself where its tables go, unless a rule sends one elsewhere.
        return seed.complete() || seed.vschemas().routingRules().redirects(keyspaceOf(database), table.name())
                ? homes
                : List.of(keyspaceOf(database));
    }

    private void reportIfDue(String message) {
        if (pace.tryAcquire()) {
            report(message);
        }
    }

    private void report(String message) {
        progress.accept(message, Math.min(1, (double) rowsDone / Math.max(1, dump.rowCount())));
    }
}
