package org.shardscope.app.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import vschema.Vschema;

class UsableVSchemaTest {
    private static Vschema.Table by(String vindex) {
        return Vschema.Table.newBuilder()
                .addColumnVindexes(
                        Vschema.ColumnVindex.newBuilder().setName(vindex).setColumn("id"))
                .build();
    }

    @Test
    void leavesOutOnlyTheTablesWhoseVindexesItCannotCompute() {
        UsableVSchema usable = UsableVSchema.of(
                Vschema.Keyspace.newBuilder()
                        .setSharded(true)
                        .putVindexes(
                                "plain",
                                Vschema.Vindex.newBuilder().setType("hash").build())
                        .putVindexes(
                                "own",
                                Vschema.Vindex.newBuilder().setType("homemade").build())
                        .putVindexes(
                                "mapped",
                                Vschema.Vindex.newBuilder()
                                        .setType("numeric_static_map")
                                        .putParams("json_path", "map.json")
                                        .build())
                        .putTables("a", by("plain"))
                        .putTables("b", by("own"))
                        .putTables("c", by("mapped"))
                        .build(),
                false);
        assertThat(usable.vschema().tables()).containsOnlyKeys("a");
        assertThat(usable.leftOut().get("b")).endsWith("unknown vindex type 'homemade'");
        assertThat(usable.leftOut().get("c")).isEqualTo("its vindex mapped reads a file on vtgate's machine");
    }
}
