package org.shardscope.client.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

class AddressRulesTest {
    private static final AddressRules RULES = AddressRules.parse("""
            # forwarded by hand\r
            zone1-0000000100 -> localhost:16100\r
            \r
              db_2.internal:15000->[::1]:16200
            *.pods.internal -> gate.example
            """);

    private static String locate(String alias, String published) {
        Optional<URI> http =
                Optional.of(published).filter(text -> !text.isEmpty()).map(text -> URI.create("http://" + text));
        return RULES.locate(new Tablet(alias, TabletType.REPLICA, http))
                .map(Address::toString)
                .orElse("nowhere");
    }

    @Test
    void theFirstRuleThatMatchesApplies() {
        assertThat(locate("zone1-0000000100", "a.pods.internal:15000")).isEqualTo("localhost:16100");
        assertThat(locate("zone1-0000000101", "A.Pods.Internal:15101")).isEqualTo("gate.example:15101");
        assertThat(locate("zone1-0000000200", "db_2.internal:15000")).isEqualTo("[::1]:16200");
        assertThat(locate("zone1-0000000201", "db_2.internal:15001")).isEqualTo("db_2.internal:15001");
    }

    @Test
    void anAliasReachesATabletThatHasPublishedNothing() {
        assertThat(locate("zone1-0000000100", "")).isEqualTo("localhost:16100");
        assertThat(locate("zone1-0000000101", "")).isEqualTo("nowhere");
    }

    @Test
    void namesABadLine() {
        assertThatThrownBy(() -> AddressRules.parse("a b")).hasMessage("'a b' is not of the form FROM -> TO.");
        assertThatThrownBy(() -> AddressRules.parse("a -> b:70000")).hasMessageContaining("port from 1 to 65535");
        assertThatThrownBy(() -> AddressRules.parse("a -> b/?x=1")).hasMessageContaining("is not a host");
    }
}
