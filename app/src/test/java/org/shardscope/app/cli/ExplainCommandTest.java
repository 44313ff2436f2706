package org.shardscope.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ExplainCommandTest {
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
             "tables": {"t": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}""";

    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int explain(String vschema, String statements, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("explain", "--vschema", write("vschema.json", vschema)));
        arguments.addAll(List.of(options));
        arguments.add(write("queries.sql", statements));
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.toArray(String[]::new));
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @Test
    void printsALineOfJsonForEachStatementOfAWindowsFile() throws IOException {
        String statements =
                "\uFEFFselect * from t where id = 4;\r\nselect * from nowhere;\r\nselect count(*)\r\nfrom t;\r\n";

        assertThat(explain(VSCHEMA, statements, "--format", "json")).isZero();

        List<JsonNode> lines = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(out.toString())
                .readAll();
        assertThat(out.toString()).hasLineCount(3);
        assertThat(lines.get(0).get("query").asText()).isEqualTo("select * from t where id = 4");
        assertThat(lines.get(0).at("/plan/Variant").asText()).isEqualTo("EqualUnique");
        assertThat(lines.get(0).at("/plan/Shards").toString()).isEqualTo("[\"80-\"]");
        assertThat(lines.get(1).get("error").asText()).isEqualTo("Table 'main.nowhere' doesn't exist");
        assertThat(lines.get(2).findValuesAsText("OperatorType")).containsSubsequence("Aggregate", "Route");
    }

    @Test
    void showsTheCollationOfAKeyWhenGivenTheSchema() throws IOException {
        String schema = write("schema.sql", "create table t (id int, name varchar(9) collate utf8mb4_hu_0900_ai_ci);");

        assertThat(explain(VSCHEMA, "select name from t order by name;", "--schema", schema))
                .isZero();

        assertThat(out.toString()).contains("Route Scatter in main", "OrderBy: 0 ASC COLLATE utf8mb4_hu_0900_ai_ci");
    }

    @Test
    void notesAVindexColumnThatTheSchemaLacks() throws IOException {
        String schema = write("schema.sql", "create table t (number int);");

        assertThat(explain(VSCHEMA, "select 1;", "--schema", schema)).isZero();

        assertThat(err.toString()).contains("Note: ", "id");
    }

    @Test
    void refusesTheEmptySchemaThatAFailedDumpLeaves() throws IOException {
        assertThat(explain(VSCHEMA, "select 1;", "--schema", write("schema.sql", "")))
                .isOne();

        assertThat(err.toString()).contains("no CREATE TABLE");
    }

    @Test
    void namesTheFileAndThePlaceOfAMistakeInTheVSchema() throws IOException {
        assertThat(explain(VSCHEMA.replace("column_vindexes", "colum_vindexes"), "select 1;"))
                .isOne();

        assertThat(err.toString()).contains("vschema.json", "tables.t", "colum_vindexes");
        assertThat(out.toString()).isEmpty();
    }
}
