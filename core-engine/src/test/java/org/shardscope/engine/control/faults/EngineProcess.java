package org.shardscope.engine.control.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;

/** A cluster in a JVM of its own, which a test can kill. The test knows it only by its endpoints.json. */
final class EngineProcess implements AutoCloseable {
    private final Path temp;
    private final Path endpointsFile;
    private Process process;

    record Server(String alias, String shard, boolean primary, int port, long pid) {}

    EngineProcess(Path temp) throws Exception {
        this.temp = temp;
        endpointsFile = temp.resolve("cluster/endpoints.json");
        start();
    }

    /** Serves until its standard input ends, as it does when the test's JVM is gone. */
    public static void main(String[] arguments) throws IOException {
        Path temp = Path.of(arguments[0]);
        Path folder = temp.resolve("cluster");
        ClusterOptions options = Files.exists(folder) ? ClusterOptions.in(folder) : Bank.cluster(temp);
        try (LocalCluster _ = LocalCluster.start(options, _ -> {})) {
            System.in.readAllBytes();
        }
        System.exit(0);
    }

    private void start() throws Exception {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Djava.util.logging.SimpleFormatter.format=%1$tT.%1$tL %4$s %5$s%6$s%n",
                        "-cp",
                        System.getProperty("java.class.path"),
                        EngineProcess.class.getName(),
                        temp.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
                .start();
        Waiting.until(Duration.ofMinutes(5), () -> !process.isAlive() || Files.exists(endpointsFile));
        assertThat(endpointsFile)
                .as("the engine starts; its log ends with:%n%s", endOfLog())
                .exists();
    }

    private Path log() {
        return temp.resolve("engine.log");
    }

    String endOfLog() throws IOException {
        List<String> lines = Files.readAllLines(log(), StandardCharsets.ISO_8859_1);
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size()));
    }

    void killAndRestart() throws Exception {
        // Process.destroyForcibly would also close its input, and so ask for a clean stop.
        process.toHandle().destroyForcibly();
        process.waitFor();
        eventually(() -> assertThat(endpointsFile).doesNotExist());
        start();
    }

    /** Sends a signal to one of the engine's own servers. False if that process has ended. */
    boolean signal(Server server, String name) throws Exception {
        return process.children().anyMatch(child -> child.pid() == server.pid())
                && new ProcessBuilder("/bin/sh", "-c", "kill -" + name + " " + server.pid())
                                .start()
                                .waitFor()
                        == 0;
    }

    Endpoints.Login gateway() {
        return login("mysql");
    }

    Vtctld vtctld() {
        return new Vtctld(login("vtctld"));
    }

    List<Server> servers() {
        return endpoints()
                .path("tablets")
                .valueStream()
                .map(tablet -> new Server(
                        tablet.path("alias").asText(),
                        tablet.path("shard").asText(),
                        tablet.path("type").asText().equals("PRIMARY"),
                        tablet.path("mysqlPort").asInt(),
                        tablet.path("mysqlPid").asLong()))
                .toList();
    }

    /** Past the gateway, as its own account on the servers. */
    ServerAddress address(Server server) throws IOException {
        JsonNode account = new ObjectMapper()
                .readTree(temp.resolve("cluster/cluster.json").toFile())
                .at("/accounts/servers/gateway");
        return new ServerAddress(
                Loopback.HOST,
                server.port(),
                account.path("user").asText(),
                account.path("password").asText(),
                Bank.KEYSPACE);
    }

    private Endpoints.Login login(String service) {
        JsonNode login = endpoints().path(service);
        return new Endpoints.Login(
                login.path("host").asText(),
                login.path("port").asInt(),
                login.path("user").asText(),
                login.path("password").asText());
    }

    private JsonNode endpoints() {
        try {
            return new ObjectMapper().readTree(endpointsFile.toFile());
        } catch (IOException e) {
            throw new SqlError(ErrorCode.SERVER_UNREACHABLE, "The engine is down");
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> servers = process.descendants().toList();
        process.toHandle().destroyForcibly();
        process.onExit().join();
        // Until they are gone they may write into the folder, which the test is about to delete.
        Waiting.until(
                Duration.ofSeconds(10),
                () -> servers.stream()
                        .noneMatch(server -> server.info().command().isPresent()));
    }
}
