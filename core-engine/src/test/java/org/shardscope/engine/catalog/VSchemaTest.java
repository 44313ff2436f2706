package org.shardscope.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.ServerKind;

class VSchemaTest {
    private static final String HASHED = "{'sharded': true, 'vindexes': {'h': {'type': 'hash'}},\n";

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    @Test
    void readsBothSpellingsAndPrintsWhatItRead() {
        String snake = json(
                HASHED
                        + "'tables': {'t': {'column_vindexes': [{'column': 'id', 'name': 'h'}], 'columns': [{'name': 'id', 'type': 'UINT64'}]}}}");
        VSchema vschema = VSchema.parse(snake);
        assertThat(VSchema.parse(snake.replace("column_vindexes", "columnVindexes")))
                .isEqualTo(vschema);
        assertThat(VSchema.parse("\uFEFF" + snake.replace("\n", "\r\n"))).isEqualTo(vschema);
        assertThat(VSchema.parse(vschema.toJson())).isEqualTo(vschema);
        assertThat(vschema.tables().get("t").columns().getFirst().columnType()).isEqualTo("bigint unsigned");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'tables': {'t': {'column_vindex': []}}}                             | tables.t.column_vindex (line 2): unknown field 'column_vindex'
            'tables': {'t': {'column_vindexes': [{'column': 'a', 'name': 'x'}]}}} | tables.t.column_vindexes[0].name (line 2): unknown vindex 'x'; expected one of h
            'tables': {'t': {'column_vindexes': [{'name': 'h'}]}}}              | tables.t.column_vindexes[0] (line 2): give exactly one of
            'tables': {'t': {'column_vindexes': [{'columns': ['a', 'b'], 'name': 'h'}]}}} | tables.t.column_vindexes[0] (line 2): the vindex h takes 1
            'tables': {'t': {}}}                                                | tables.t (line 2): a table of a sharded keyspace needs
            'tables': {'t': {'type': 'sequence'}}}                              | tables.t (line 2): a sequence in a sharded keyspace must be pinned
            'tables': {'t': {'type': 'refrence'}}}                              | tables.t.type (line 2): unknown table type 'refrence'
            'tables': {'t': {'pinned': '8'}}}                                   | tables.t.pinned (line 2): '8' is not an even number
            'tables': {'t': {'pinned': '80'}, 't': {}}}                         | tables.t (line 2): 't' is given twice
            'tables': []}                                                       | tables (line 2): expected an object
            'tables': {}                                                        | VSchema (line 2): not valid JSON
            'tables': {}} {}                                                    | VSchema (line 2): there is more text
            """)
    void namesThePlaceOfAMistakeInTables(String rest, String message) {
        assertThatThrownBy(() -> VSchema.parse(json(HASHED + rest))).hasMessageStartingWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'type': 'hsah'                                         | vindexes.v.type (line 1): unknown vindex type 'hsah'
            'type': 'multicol', 'params': {'column_count': 2}      | vindexes.v.params.column_count (line 1): expected a string
            'type': 'multicol', 'params': {'column_count': '9'}    | vindexes.v.params.column_count (line 1): expected a number from 1 to 8
            'type': 'lookup'                                       | vindexes.v (line 1): a lookup vindex needs
            'type': 'lookup', 'params': {'table': 't', 'to': 'k'}  | vindexes.v.params (line 1): a lookup vindex needs the parameter from
            'type': 'lookup', 'params': {'ignore_null': 'true'}    | vindexes.v.params.ignore_null (line 1): unknown parameter
            'type': 'lookup', 'owner': 'x', 'params': {'table': 't', 'from': 'f', 'to': 'k'} | vindexes.v.owner (line 1): unknown table 'x'
            """)
    void namesThePlaceOfAMistakeInAVindex(String vindex, String message) {
        assertThatThrownBy(() -> VSchema.parse(json("{'sharded': true, 'vindexes': {'v': {" + vindex + "}}}")))
                .hasMessageStartingWith(message);
    }

    @Test
    void findsTablesByRuleKeyspaceOrAlone() {
        Catalog catalog = VSchemaDocument.parse(json("""
                {'routing_rules': {'rules': [{'from_table': 'old', 'to_tables': ['a.t']}, {'from_table': 'b.off'},
                                             {'from_table': 'b.u@replica', 'to_tables': ['a.t']}]},
                 'keyspaces': {'a': {'sharded': true, 'tables': {'t': {'pinned': '80'}, 'both': {'pinned': '00'},
                                                                'r': {'type': 'reference', 'source': 'b.r'}}},
                               'b': {'tables': {'both': {}, 'r': {}}}}}
                """), "unused").toCatalog(ServerKind.MARIADB, 2, Map.of());

        assertThat(catalog.findTable(null, "old", (String) null).shards()).hasToString("[a/80-]");
        assertThat(catalog.findTable("b", "u", TabletType.REPLICA)).hasToString("a.t");
        assertThat(catalog.findTable(null, "u", "b")).hasToString("b.u");
        assertThat(catalog.copiesOf(catalog.findTable(null, "r", (String) null)))
                .hasToString("[b.r, a.r]");
        assertThatThrownBy(() -> catalog.findTable(null, "both", (String) null)).hasMessageContaining("ambiguous");
        assertThatThrownBy(() -> catalog.findTable("b", "off", "a")).hasMessageContaining("disabled");
        assertThatThrownBy(() -> catalog.findTable(null, "u", "a")).hasMessage("Table 'a.u' doesn't exist");
    }
}
