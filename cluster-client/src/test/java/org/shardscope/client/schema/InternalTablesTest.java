package org.shardscope.client.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class InternalTablesTest {
    private static final String ID = "0f3c9a41d2b711efa1c40242ac110002";

    @Test
    void knowsTheFormsOfVitess19To24() {
        assertThat(List.of(
                        "_vt_vrp_" + ID + "_20270102030405_",
                        "_vt_hld_" + ID + "_20270102030405_",
                        "_vt_drp_" + ID + "_20270102030405_",
                        "_vt_HOLD_" + ID + "_20270102030405",
                        "_vt_purge_" + ID + "_20270102030405",
                        "_0f3c9a41_d2b7_11ef_a1c4_0242ac110002_20270102030405_vrepl"))
                .allMatch(InternalTables::isInternal);
        assertThat(List.of("_vt", "_vt_shadow", "_vt_retired", "_vt_gather"))
                .allMatch(InternalTables::isInternalDatabase);
    }

    @Test
    void leavesAUsersTablesAlone() {
        assertThat(List.of("orders", "_vt_notes", "_orders_old", "x_vt_hld_" + ID + "_20270102030405_"))
                .noneMatch(InternalTables::isInternal);
        assertThat(InternalTables.isInternalDatabase("vt_orders")).isFalse();
    }
}
