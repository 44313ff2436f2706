package org.shardscope.app.advise;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.advise.Samples.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.app.testing.CommandRun;

class AdviseCommandTest {
    @TempDir
    Path folder;

    private static JsonNode advise(Object... arguments) throws IOException {
        CommandRun run = CommandRun.of(Stream.concat(Stream.of("advise", "--format", "json"), Stream.of(arguments))
                .toArray());
        assertThat(run.exitCode()).as(run.err()).isZero();
        return new ObjectMapper().readTree(run.out());
    }

    private static List<String> keys(JsonNode advice) {
        return advice.at("/proposals/0/tables").findValuesAsText("key");
    }

    @ParameterizedTest
    @CsvSource({
        "tpcc.sql, SQL script",
        "mariadb-slow.log, slow log",
        "mysql-slow.log, slow log",
        "mariadb-general.log, general log",
        "mysql-general.log, general log"
    })
    void findsTheWarehouseIdInEveryKindOfWorkload(String workload, String source) throws IOException {
        JsonNode advice = advise("--schema", file("tpcc-schema.sql"), file(workload));
        assertThat(advice.at("/statements/source").asText()).isEqualTo(source);
        assertThat(advice.at("/statements/routed").asInt()).isEqualTo(22);
        assertThat(advice.at("/notRouted")).isEmpty();
        assertThat(keys(advice))
                .containsExactly(
                        "c_w_id", "d_w_id", "h_w_id", "i_id", "no_w_id", "ol_w_id", "o_w_id", "s_w_id", "w_id");
        assertThat(advice.at("/proposals/0/shares/one_shard").asDouble()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"vtgate-text.log", "vtgate-json.log"})
    void reportsTheSharesOfAGivenVSchemaByExecution(String log) throws IOException {
        JsonNode current = advise(
                        "--schema", file("store-schema.sql"), "--vschema", file("store-vschema.json"), file(log))
                .get("current");
        // The two rows that the log inserts into purchase have one customer, which only its bind variables show.
        assertThat(current.get("shares").toString())
                .isEqualTo("{\"one_shard\":0.5,\"lookup\":0.0,\"several_shards\":0.2,\"scatter\":0.1,"
                        + "\"cross_shard_join\":0.1,\"refused\":0.1}");
        assertThat(current.at("/offenders/0/why").asText())
                .isEqualTo("Vitess refuses a window function whose partitions span shards.");
        assertThat(current.get("cautions").toString()).contains("Vitess can miss rows");
    }

    @Test
    void proposesLookupsReferenceTablesAndSequencesButNoKeyOfFewValues() throws IOException {
        Path vschema = folder.resolve("vschema.json");
        Path tables = folder.resolve("tables.sql");
        JsonNode advice =
                advise("--schema", file("blog-schema.sql"), "--out", vschema, "--out-schema", tables, file("blog.sql"));
        assertThat(keys(advice)).containsExactly("(reference)", "user_id", "id");
        assertThat(advice.at("/proposals/0/tables").findValuesAsText("lookups")).containsExactly("", "", "email");
        assertThat(advice.at("/proposals/0/vschema/tables/posts").toString()).contains("posts_seq");

        JsonNode again = advise("--schema", tables, "--vschema", vschema, file("blog.sql"));
        assertThat(again.at("/current/shares")).isEqualTo(advice.at("/proposals/0/shares"));
    }

    @Test
    void countsAndShowsWhatItCannotRouteWithoutItsValues() {
        CommandRun run = CommandRun.of("advise", "--schema", file("blog-schema.sql"), file("blog.sql"));
        assertThat(run.out())
                .contains(
                        "12 statements from the SQL script: 10 routed, of 7 kinds; 1 not parsed; 1 outside the schema.")
                .contains("1 time, from line 11: Syntax error near 'SELEKT", "The schema has no table 'comments'")
                .doesNotContain("secret");
    }

    @Test
    void readsADumpAndPackedFilesWithABomCrlfAndTrailingSpaces() throws IOException {
        Path schema = Files.writeString(folder.resolve("dump.sql"), fromWindows("mariadb-dump.sql"));
        Path log = folder.resolve("slow.log.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(log))) {
            out.write(fromWindows("mysql-slow.log").replace("\r", " \r").getBytes(UTF_8));
        }
        assertThat(advise("--schema", schema, log))
                .isEqualTo(advise("--schema", file("mariadb-dump.sql"), file("mysql-slow.log")));
        assertThat(keys(advise("--schema", schema, log))).contains("o_w_id", "s_w_id");
    }

    private static String fromWindows(String sample) throws IOException {
        return "\uFEFF" + Files.readString(file(sample)).replace("\n", "\r\n");
    }

    @Test
    void namesWhatIsWrongWithItsInputs() throws IOException {
        Path schema = Files.copy(file("blog-schema.sql"), folder.resolve("schema.sql"));
        assertThat(CommandRun.of("advise", "--schema", schema, folder.resolve("none.sql"))
                        .err())
                .contains("There is no file");
        assertThat(CommandRun.of("advise", "--schema", file("tpcc.sql"), schema).err())
                .contains("no CREATE TABLE");
        assertThat(CommandRun.of("advise", "--schema", schema, "--out", schema, file("blog.sql"))
                        .exitCode())
                .isEqualTo(2);
        assertThat(schema).hasSameBinaryContentAs(file("blog-schema.sql"));

        CommandRun unrelated =
                CommandRun.of("advise", "--schema", schema, "--out", folder.resolve("out.json"), file("tpcc.sql"));
        assertThat(unrelated.exitCode()).isOne();
        assertThat(unrelated.out()).contains("22 outside the schema");
        assertThat(folder.resolve("out.json")).doesNotExist();
    }
}
