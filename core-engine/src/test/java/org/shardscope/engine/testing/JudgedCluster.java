package org.shardscope.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.wire.ServerAddress;

/**
 * A real sharded cluster beside one unsharded server with the same rows, which judges it. SHARDSCOPE_SHARDS and
 * SHARDSCOPE_MYSQLD choose the number of shards and the server.
 *
 * <p>Comments in a statement say what to compare: {@code ordered} makes the order of rows count, {@code any spelling}
 * forgives case, accents and trailing spaces, {@code refused} expects error 1235, {@code error N} expects that error
 * of both ({@code N|M} where kinds of server differ), and {@code plan: A B !C} expects a
 * plan with the operators or variants A and B, and without C.
 */
public final class JudgedCluster implements AutoCloseable {
    public static final String KEYSPACE = "judged";
    private static final Pattern PLAN = Pattern.compile("/\\* plan: (.*?) \\*/");
    private static final Pattern ERROR = Pattern.compile("/\\* error ([\\d|]+) \\*/");

    private final LocalCluster cluster;
    private final MysqlServer reference;
    private final Connection toGateway;
    private final Connection toJudge;

    private JudgedCluster(LocalCluster cluster, MysqlServer reference) throws SQLException {
        this.cluster = cluster;
        this.reference = reference;
        try (Connection root = TestServer.connect(reference);
                var statement = root.createStatement()) {
            statement.execute("create database " + KEYSPACE + " character set utf8mb4");
        }
        this.toGateway = connectToGateway();
        this.toJudge = connect(
                reference.port(), reference.root().user(), reference.root().password());
    }

    /** Starts both with no tables. */
    public static JudgedCluster start(Path folder, String vschema) throws IOException, SQLException {
        int shards = Integer.parseInt(System.getenv().getOrDefault("SHARDSCOPE_SHARDS", "2"));
        Path file = Files.writeString(folder.resolve("vschema.json"), vschema);
        ClusterOptions options = TestServer.clusterIn(folder.resolve("cluster"))
                .withLayout(shards, 0)
                .withKeyspace(new ClusterOptions.KeyspaceFiles(KEYSPACE, file, null));
        LocalCluster cluster = LocalCluster.start(options, _ -> {});
        return new JudgedCluster(
                cluster, MysqlServer.standalone(TestServer.binary(), Files.createDirectory(folder.resolve("judge"))));
    }

    public static String resource(String name) {
        try (var in = JudgedCluster.class.getResourceAsStream("/" + name)) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The statements of a logic file: one a line, between blank lines and {@code --} comments. */
    public static List<String> statements(String resource) {
        return resource(resource)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .toList();
    }

    public LocalCluster cluster() {
        return cluster;
    }

    public ServerAddress judgeAddress() {
        ServerAddress root = reference.address();
        return new ServerAddress(root.host(), root.port(), root.user(), root.password(), KEYSPACE);
    }

    public boolean isMariaDb() {
        return cluster.serverDescription().startsWith("MariaDB");
    }

    public Connection connectToGateway() throws SQLException {
        Endpoints.Login login = cluster.endpoints().mysql();
        return connect(login.port(), login.user(), login.password());
    }

    private static Connection connect(int port, String user, String password) throws SQLException {
        String options =
                "?sslMode=DISABLED&allowPublicKeyRetrieval=true&useAffectedRows=true&tinyInt1isBit=false&jdbcCompliantTruncation=false&characterEncoding=UTF-8&characterSetResults=UTF-8";
        return DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port + "/" + KEYSPACE + options, user, password);
    }

    /** Runs a statement that must succeed on both. */
    public void setUp(String sql) {
        for (Connection connection : List.of(toJudge, toGateway)) {
            Outcome.of(connection, sql, message -> {
                throw new AssertionError(message + " in " + sql);
            });
        }
    }

    public Outcome onGateway(String sql) {
        return Outcome.of(toGateway, sql, _ -> {});
    }

    public Outcome onJudge(String sql) {
        return Outcome.of(toJudge, sql, _ -> {});
    }

    /** The JSON of the statement's plan. */
    public String plan(String sql) {
        return Outcome.of(toGateway, "vexplain plan " + sql, message -> {
                    throw new AssertionError(message + " in " + sql);
                })
                .rows()
                .getFirst()
                .getFirst();
    }

    /** Checks the plan, if the statement has a {@code plan:} comment. */
    public void assertPlan(String sql) {
        Matcher expectedPlan = PLAN.matcher(sql);
        if (expectedPlan.find()) {
            String plan = plan(sql);
            for (String word : expectedPlan.group(1).split(" ", -1)) {
                boolean absent = word.startsWith("!");
                assertThat(plan.contains("\"" + word.substring(absent ? 1 : 0) + "\""))
                        .as("%s in the plan of %s%n%s", word, sql, plan)
                        .isEqualTo(!absent);
            }
        }
    }

    /** Runs the statement on both and checks that they agree, and that it fails only if its comments say so. */
    public void assertSame(String sql) {
        assertPlan(sql);
        if (sql.contains("/* refused */")) {
            assertThat(onGateway(sql).errorCode()).as(sql).isEqualTo(ErrorCode.NOT_SUPPORTED.number());
        } else {
            assertDeclared(sql, assertAgree(sql).errorCode());
        }
    }

    /** A mistyped statement fails alike on both sides, and would test nothing. {@code errorCode} is 0 for success. */
    public static void assertDeclared(String sql, int errorCode) {
        Matcher declared = ERROR.matcher(sql);
        assertThat(Integer.toString(errorCode))
                .as("the error of %s", sql)
                .matches(declared.find() ? declared.group(1) : "0");
    }

    /** For a statement that may fail, if it does so on both. */
    public Outcome assertAgree(String sql) {
        StringBuilder errors = new StringBuilder();
        Outcome expected = comparable(
                Outcome.of(toJudge, sql, message -> errors.append("\nserver: ").append(message)), sql);
        Outcome actual = comparable(
                Outcome.of(
                        toGateway, sql, message -> errors.append("\ngateway: ").append(message)),
                sql);
        assertThat(actual).as("%s%s", sql, errors).isEqualTo(expected);
        return expected;
    }

    private Outcome comparable(Outcome given, String sql) {
        Outcome outcome = isMariaDb() ? given : given.withWideIntegers();
        Outcome spelt = sql.contains("/* any spelling */") ? outcome.inOneSpelling() : outcome;
        return sql.contains("/* ordered */") ? spelt : spelt.unordered();
    }

    @Override
    public void close() throws SQLException {
        try (cluster;
                reference;
                toGateway) {
            toJudge.close();
        }
    }
}
