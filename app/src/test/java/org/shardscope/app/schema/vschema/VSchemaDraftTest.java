package org.shardscope.app.schema.vschema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.shardscope.engine.catalog.VSchemaText;
import vschema.Vschema;

class VSchemaDraftTest {
    /** Has a vindex that only its own Vitess knows, and the fields that the engine does not use. */
    private static final String TEXT = """
            {"sharded": true, "foreign_key_mode": "managed", "require_explicit_routing": true,
             "multi_tenant_spec": {"tenant_id_column_name": "tenant", "tenant_id_column_type": "INT64"},
             "vindexes": {"hash": {"type": "hash"}, "own": {"type": "in_house", "params": {"salt": "é"}}},
             "tables": {
              "a": {"column_vindexes": [{"column": "id", "name": "hash"}], "column_list_authoritative": true,
                    "columns": [{"name": "id", "type": "ENUM", "nullable": false, "size": 3, "values": ["x"], "default": "'x'"}]},
              "b": {"column_vindexes": [{"columns": ["id"], "name": "own"}]},
              "c": {"type": "reference", "source": "other.c"}}}
            """;

    private static final Vschema.Keyspace ORIGINAL = VSchemaText.read(TEXT);

    private static VSchemaChanges changes(String from, String to) {
        return VSchemaDraft.of(TEXT.replace(from, to), ORIGINAL, false).changes();
    }

    @Test
    void aVSchemaThatTheEngineCannotRunStillPassesThroughWhole() {
        VSchemaDraft draft =
                VSchemaDraft.of("\uFEFF" + VSchemaText.write(ORIGINAL).replace("\n", "\r\n"), ORIGINAL, false);
        assertThat(draft.vschema()).contains(ORIGINAL);
        assertThat(draft.changes().isEmpty()).isTrue();
        assertThat(draft.mistake().orElseThrow()).contains("in_house");
    }

    @Test
    void aMisspeltFieldIsAMistakeOnItsLine() {
        VSchemaDraft draft = VSchemaDraft.of(TEXT.replace("\"source\"", "\"sauce\""), ORIGINAL, false);
        assertThat(draft.vschema()).isEmpty();
        assertThat(draft.lineOfMistake()).isEqualTo(8);
    }

    @Test
    void warnsOnlyOfWhatLosesRows() {
        assertThat(changes("\"column\": \"id\"", "\"columns\": [\"ID\"]").dangers())
                .isEmpty();
        assertThat(changes("\"type\": \"hash\"", "\"type\": \"xxhash\"").dangers())
                .singleElement()
                .asString()
                .contains("rows of a belong");
        assertThat(changes("\"c\":", "\"d\":").headings()).containsExactly("Table c removed", "Table d added");
        assertThat(changes("\"c\":", "\"d\":").dangers()).containsExactly("Queries on c will fail.");
    }

    @Test
    void aMergeKeepsBothEditsAndNamesTheContested() {
        Vschema.Keyspace ours =
                VSchemaText.read(TEXT.replace("other.c", "ours.c").replace("\"b\":", "\"e\":"));
        Vschema.Keyspace theirs =
                VSchemaText.read(TEXT.replace("other.c", "theirs.c").replace("managed", "disallow"));
        VSchemaMerge merge = VSchemaMerge.of(ORIGINAL, ours, theirs);
        assertThat(merge.contested()).containsExactly("c");
        assertThat(merge.result())
                .isEqualTo(ours.toBuilder()
                        .setForeignKeyMode(theirs.getForeignKeyMode())
                        .build());
    }
}
