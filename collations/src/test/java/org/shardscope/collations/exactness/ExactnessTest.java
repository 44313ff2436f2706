package org.shardscope.collations.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.collations.server.Server;

/** Where one of these fails, {@code collations/tools verify SERVER NAME} shows the strings that differ. */
class ExactnessTest {
    @Test
    void agreesWithLiveMariaDb() throws Exception {
        String folders = System.getenv("PATH") + ":/usr/sbin:/usr/libexec";
        Path program = Arrays.stream(folders.split(":"))
                .map(folder -> Path.of(folder, "mariadbd"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("mariadbd is in none of " + folders));
        assertAgreesWith(program.toString());
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "SHARDSCOPE_MYSQLD", matches = ".+")
    void agreesWithTheChosenServer() throws Exception {
        assertAgreesWith(System.getenv("SHARDSCOPE_MYSQLD"));
    }

    @Test
    void agreesWithRecordedMySql() throws Exception {
        assertAgrees(ServerKind.MYSQL, QuickRun.ofRecording(getClass().getResourceAsStream("/mysql-answers.tsv.gz")));
    }

    private static void assertAgreesWith(String program) throws Exception {
        try (Server server = Server.open(program)) {
            assertAgrees(server.kind(), QuickRun.ofServer(server));
        }
    }

    private static void assertAgrees(ServerKind kind, Map<String, String> expected) {
        Map<String, String> own = QuickRun.ofLibrary(Collations.of(kind));
        Differences differences = new Differences();
        expected.forEach((question, answer) -> differences.expect(question, answer, own.get(question), () -> ""));
        assertThat(differences.takeExamples()).isEmpty();
        assertThat(own).hasSameSizeAs(expected);
    }
}
