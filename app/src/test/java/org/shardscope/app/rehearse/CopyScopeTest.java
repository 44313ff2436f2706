package org.shardscope.app.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaDocument;

class CopyScopeTest {
    @Test
    void ofOtherKeyspacesOnlyWhatTheKeyspaceNeedsIsCopied() {
        VSchemaDocument all = VSchemaDocument.parse("""
                {"keyspaces": {
                  "shop": {"sharded": true,
                    "vindexes": {"h": {"type": "hash"}, "by_mail": {"type": "lookup_unique", "owner": "customer",
                      "params": {"table": "lookups.mail", "from": "mail", "to": "keyspace_id"}}},
                    "tables": {"land": {"type": "reference", "source": "common.land"},
                      "customer": {"column_vindexes": [{"column": "id", "name": "h"}, {"column": "mail", "name": "by_mail"}],
                        "auto_increment": {"column": "id", "sequence": "customer_seq"}}}},
                  "lookups": {"sharded": true, "vindexes": {"x": {"type": "xxhash"}, "unused": {"type": "hash"}},
                    "tables": {"mail": {"column_vindexes": [{"column": "mail", "name": "x"}]},
                      "other": {"column_vindexes": [{"column": "id", "name": "unused"}]}}},
                  "common": {"tables": {"customer_seq": {"type": "sequence"}, "land": {}, "salary": {}}},
                  "billing": {}},
                 "routing_rules": {"rules": [{"from_table": "shop.setting", "to_tables": ["common.setting"]},
                   {"from_table": "billing.land", "to_tables": ["common.land"]},
                   {"from_table": "salary", "to_tables": ["common.salary"]}]}}""", "");
        CopyScope scope =
                new CopyScope("shop", Maps.transformValues(all.keyspaces(), VSchema::toProto), all.routingRules());

        VSchemaDocument kept = scope.vschemas();
        assertThat(kept.keyspaces())
                .containsOnlyKeys("shop", "lookups", "common")
                .containsEntry("shop", all.keyspaces().get("shop"));
        assertThat(kept.keyspaces().get("common").tables()).containsOnlyKeys("customer_seq", "land");
        assertThat(kept.keyspaces().get("lookups").vindexes()).containsOnlyKeys("x");
        assertThat(kept.routingRules().targets()).containsOnlyKeys("shop.setting");
        assertThat(Stream.of(
                                "shop.customer",
                                "shop.land",
                                "shop.setting",
                                "common.land",
                                "common.setting",
                                "common.salary",
                                "lookups.mail")
                        .filter(name ->
                                scope.includes(RoutedName.parse(name)) && scope.hasOwnRows(RoutedName.parse(name))))
                .containsExactly("shop.customer", "common.land", "common.setting");
    }
}
