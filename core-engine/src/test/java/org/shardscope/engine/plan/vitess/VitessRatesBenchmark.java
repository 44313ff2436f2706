package org.shardscope.engine.plan.vitess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;
import vschema.Vschema;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.GetVSchemaRequest;

/**
 * Runs statements on a real Vitess and on one MySQL server, and prints how much of the outcome the analysis foretold.
 * docs/reference/vitess.md has the command. Some statements crash vtgate or spoil its later answers, so the cluster must
 * be one that can be spared.
 */
@EnabledIfEnvironmentVariable(named = "SHARDSCOPE_SCRATCH_KEYSPACE", matches = ".+")
class VitessRatesBenchmark {
    private static final String FOLDER = System.getProperty("vitess.tables", VitessSuite.DESK);
    private static final List<String> TABLES = JudgedCluster.statements(FOLDER + "schema.sql").stream()
            .filter(sql -> sql.startsWith("create table"))
            .map(sql -> sql.split(" ", 4)[2])
            .toList();

    private final String sharded = System.getenv("SHARDSCOPE_SCRATCH_KEYSPACE");
    private final String unsharded =
            Objects.requireNonNull(System.getProperty("vitess.unsharded"), "-Dvitess.unsharded");

    @Test
    void measure(@TempDir Path folder) throws IOException, ClusterException {
        String file = System.getProperty("vitess.statements");
        List<String> lines = file == null
                ? Verdict.read(FOLDER + "unseen.txt").stream()
                        .map(Verdict::line)
                        .toList()
                : Files.readAllLines(Path.of(file));
        String[] hostAndPort = System.getenv("SHARDSCOPE_VTGATE").split(":", -1);
        ServerAddress vtgate = new ServerAddress(hostAndPort[0], Integer.parseInt(hostAndPort[1]), "root", "", sharded);
        List<Verdict> verdicts = new ArrayList<>();
        Map<String, Vschema.Keyspace> before = new HashMap<>();
        try (ClusterClient client = new ClusterClient(
                        ClusterAddress.fromEnvironment(System.getenv()).orElseThrow());
                MysqlServer server = MysqlServer.standalone(TestServer.binary(), folder)) {
            List.of(sharded, unsharded)
                    .forEach(name ->
                            run(server.address(), List.of("create database " + name + " character set utf8mb4")));
            ServerAddress judge = in(server.address(), sharded);
            for (String table : TABLES) {
                String keyspace = table.startsWith("side.") ? unsharded : sharded;
                assertThat(run(in(vtgate, keyspace), List.of("show tables like '" + table.replace("side.", "") + "'")))
                        .as("%s must not exist yet", table)
                        .isEmpty();
            }
            try {
                addVSchemas(client, before);
                load(judge, vtgate);
                lines.forEach(line -> judge(line, judge, vtgate, verdicts));
            } finally {
                TABLES.forEach(table -> run(vtgate, List.of("drop table if exists " + table)));
                onEachShard(vtgate, "drop view if exists big_orders");
                run(vtgate, List.of("drop table if exists fresh"));
                for (var entry : before.entrySet()) {
                    apply(client, entry.getKey(), entry.getValue());
                }
            }
        }
        Files.write(
                Path.of("target", "vitess-verdicts.txt"),
                verdicts.stream().map(Verdict::toString).toList());
        VitessVersion version = VitessVersion.parse(System.getProperty("vitess.version", "vitess"));
        System.out.println(Verdict.Rates.of(verdicts, VitessSuite.on(FOLDER, ServerKind.MYSQL), version));
        assertThat(verdicts).as("statements that one server takes").hasSizeGreaterThan(lines.size() * 9 / 10);
    }

    private static ServerAddress in(ServerAddress address, String database) {
        return new ServerAddress(address.host(), address.port(), address.user(), address.password(), database);
    }

    private String renamed(String text) {
        return text.replace("side.", unsharded + ".")
                .replace("app.", sharded + ".")
                .replace("'app'", "'" + sharded + "'");
    }

    private void addVSchemas(ClusterClient client, Map<String, Vschema.Keyspace> before) throws ClusterException {
        var ours = VSchemaDocument.parse(renamed(JudgedCluster.resource(FOLDER + "vschema.json")), "app")
                .keyspaces();
        for (var names : Map.of("side", unsharded, "app", sharded).entrySet()) {
            String keyspace = names.getValue();
            Vschema.Keyspace old = client.vtctld()
                    .call(stub -> stub.getVSchema(
                            GetVSchemaRequest.newBuilder().setKeyspace(keyspace).build()))
                    .getVSchema();
            before.put(keyspace, old);
            apply(
                    client,
                    keyspace,
                    old.toBuilder()
                            .mergeFrom(ours.get(names.getKey()).toProto())
                            .build());
        }
    }

    private static void apply(ClusterClient client, String keyspace, Vschema.Keyspace vschema) throws ClusterException {
        client.vtctld()
                .call(stub -> stub.applyVSchema(ApplyVSchemaRequest.newBuilder()
                        .setKeyspace(keyspace)
                        .setVSchema(vschema)
                        .build()));
    }

    private void load(ServerAddress judge, ServerAddress vtgate) {
        List.of(judge, vtgate).forEach(address -> run(address, JudgedCluster.statements(FOLDER + "schema.sql")));
        // vtgate can sort by a column of * only once it has learnt the tables.
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> {
            TABLES.forEach(table -> run(
                    vtgate, List.of("select * from %s a join %s b order by 1".formatted(table, TABLES.getFirst()))));
            return true;
        });
        for (String sql : JudgedCluster.statements(FOLDER + "data.sql")) {
            run(judge, List.of(sql));
            if (sql.startsWith("insert into countries") || sql.startsWith("insert into currencies")) {
                onEachShard(vtgate, sql);
            } else {
                run(vtgate, List.of(sql));
            }
        }
    }

    private void onEachShard(ServerAddress vtgate, String sql) {
        for (String shard : run(vtgate, List.of("show vitess_shards like '" + sharded + "/%'"))) {
            run(in(vtgate, shard.replace('/', ':')), List.of(sql));
        }
    }

    /** A line that one server rejects has no verdict. */
    private void judge(String line, ServerAddress judge, ServerAddress vtgate, List<Verdict> verdicts) {
        List<Object> expected;
        try {
            expected = outcome(judge, line);
        } catch (SqlError invalid) {
            System.out.println("Left out: " + line + ": " + invalid.getMessage());
            return;
        }
        Verdict.Kind kind;
        try {
            kind = expected.equals(outcome(vtgate, line)) ? Verdict.Kind.SAME : Verdict.Kind.DIFFERS;
        } catch (SqlError refusal) {
            kind = Verdict.Kind.REFUSED;
        }
        verdicts.add(new Verdict(kind, line));
    }

    /** The last statement's answer, and after a write the rows of the tables that it names. Nothing is committed. */
    private List<Object> outcome(ServerAddress address, String line) {
        List<String> words = Lexeme.scan(line, Dialect.MYSQL).stream()
                .map(word -> word.value().toLowerCase(Locale.ROOT))
                .toList();
        boolean defines = words.contains("scratch");
        if (defines) {
            run(address, List.of("create table scratch (id int primary key, a int, b varchar(10), key ka (a))"));
        }
        try (ServerConnection connection = ServerConnection.open(address)) {
            connection.update("begin");
            List<String> answer = run(connection, List.of(line.split(Verdict.THEN, -1)));
            if (defines || line.contains("/* any answer */")) {
                return List.of();
            }
            List<Object> outcome = new ArrayList<>(List.of(
                    line.contains("/* ordered */")
                            ? answer
                            : answer.stream().sorted().toList()));
            if (List.of("insert", "replace", "update", "delete").stream().anyMatch(words::contains)) {
                TABLES.stream()
                        .filter(table -> words.contains(table.replace("side.", "")))
                        .forEach(table -> outcome.add(run(connection, List.of("select * from " + table)).stream()
                                .sorted()
                                .toList()));
            }
            return outcome;
        } finally {
            if (defines) {
                run(address, List.of("drop table if exists scratch"));
            }
        }
    }

    private List<String> run(ServerAddress address, List<String> statements) {
        try (ServerConnection connection = ServerConnection.open(address)) {
            return run(connection, statements);
        }
    }

    /** The last statement's rows, or its count of rows changed. */
    private List<String> run(ServerConnection connection, List<String> statements) {
        List<String> answer = List.of();
        for (String sql : statements) {
            answer = switch (connection.execute(renamed(sql))) {
                case Ok ok -> List.of("changed " + ok.affectedRows());
                case RowStream rows ->
                    rows.toList().stream()
                            .map(row -> String.join(
                                    "\t",
                                    IntStream.range(0, row.size())
                                            .mapToObj(i -> String.valueOf(row.text(i)))
                                            .toList()))
                            .toList();
            };
        }
        return answer;
    }
}
