package org.shardscope.app.operations.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardscope.client.admin.routing.DeniedTable;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.topology.TabletType;

class RoutingPictureTest {
    private static final RoutedName BARE = RoutedName.parse("t");
    private static final DeniedTable OLD = new DeniedTable(RoutedName.parse("old.t"), TabletType.PRIMARY, List.of("0"));

    private static RoutingPicture picture(Map<String, String> rules, Map<String, String> wider) {
        return new RoutingPicture(List.of("old", "new"), new TableRoutes(rules), List.of(OLD), wider);
    }

    @Test
    void aSwitchThatDiedLeavesQueriesAtADeniedTable() {
        RoutingPicture stuck = picture(Map.of("t", "old.t", "new.t", "old.t"), Map.of());
        assertThat(stuck.state(BARE).text()).isEqualTo("Leads to a denied table");
        assertThat(stuck.state(OLD).text()).isEqualTo("Queries fail");
    }

    @Test
    void theDenialThatASwitchLeavesIsNoFault() {
        RoutingPicture switched = picture(Map.of("t", "new.t", "old.t", "new.t"), Map.of());
        assertThat(switched.state(BARE).needsAttention()).isFalse();
        assertThat(switched.state(OLD).text()).isEqualTo("Gets no queries");
        assertThat(picture(Map.of(), Map.of("old/0", "new")).state(OLD).text()).isEqualTo("See the wider rules");
    }

    @Test
    void namesRulesThatLeadNowhereOrDisagree() {
        assertThat(picture(Map.of("t@replica", "gone.t"), Map.of()).state(BARE).text())
                .isEqualTo("No such keyspace");
        assertThat(picture(Map.of("t", ""), Map.of()).state(BARE).text()).isEqualTo("Disabled");
        assertThat(picture(Map.of("t", "new.t", "new.t", "old.t"), Map.of())
                        .state(BARE)
                        .text())
                .isEqualTo("Writes go to both sides");
    }
}
