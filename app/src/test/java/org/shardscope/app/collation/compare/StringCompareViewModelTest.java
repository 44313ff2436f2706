package org.shardscope.app.collation.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;
import org.shardscope.app.collation.compare.StringCompareViewModel.Compared;
import org.shardscope.app.collation.compare.StringCompareViewModel.Invalid;
import org.shardscope.app.collation.compare.Strip.Column;
import org.shardscope.app.collation.compare.Strip.Mark;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.Tasks;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Comparison.Position;
import org.shardscope.collations.ServerKind;

class StringCompareViewModelTest {
    private final ObjectProperty<ServerKind> server = new SimpleObjectProperty<>(ServerKind.MYSQL);
    private final StringCompareViewModel model = new StringCompareViewModel(server, Tasks.inline());

    private Compared compare(String collation, String left, String right) {
        model.collationProperty().set(CollationNames.require(server.get(), collation));
        model.leftProperty().set(left);
        model.rightProperty().set(right);
        return compared();
    }

    private Compared compared() {
        return (Compared) model.stateProperty().get();
    }

    @Test
    void marksUnitsAndTheDecidingWeight() {
        Compared compared = compare("utf8mb4_hu_0900_ai_ci", "ß\\u200Bcs", "ssc");

        assertThat(compared.left().columns())
                .extracting(Column::mark)
                .containsExactly(Mark.EXPANSION, Mark.IGNORABLE, Mark.CONTRACTION);
        assertThat(compared.left().columns()).extracting(Column::bytes).containsExactly("C3 9F", "E2 80 8B", "63 73");
        assertThat(compared.comparison().order()).isEqualTo(1);
    }

    @Test
    void showsThePaddingOrTheEndThatDecides() {
        Strip padded = compare("utf8mb4_general_ci", "a\\t", "a").right();
        assertThat(padded.columns()).extracting(Column::mark).containsExactly(Mark.NONE, Mark.PADDING);
        assertThat(padded.deciding()).contains(new Position(1, 0));

        assertThat(compare("utf8mb4_0900_ai_ci", "", "a").left().columns())
                .extracting(Column::mark)
                .containsExactly(Mark.END);
    }

    @Test
    void warnsOfACharacterThatTheCharsetLacks() {
        Compared compared = compare("latin1_swedish_ci", "ő", "?");

        assertThat(compared.warning()).contains("latin1 cannot hold ő (U+0151), so it counts as “?”.");
        assertThat(compared.left().columns().getFirst().mark()).isEqualTo(Mark.LOST);
    }

    @Test
    void saysWhichStringCannotBeRead() {
        model.rightProperty().set("a\\q");
        assertThat(model.stateProperty().get())
                .isEqualTo(new Invalid("In B, \\q is not an escape. Write \\\\ for a backslash."));
        model.leftProperty().set("a".repeat(Pair.LONGEST + 1));
        assertThat(model.stateProperty().get()).isEqualTo(new Invalid("A is longer than 2,000 characters."));
    }

    @Test
    void eachExampleMakesItsPointOnBothServers() {
        for (ExamplePair example : ExamplePair.ALL) {
            server.set(ServerKind.MYSQL);
            model.show(example);
            int onMysql = compared().comparison().order();
            server.set(ServerKind.MARIADB);
            model.show(example);
            assertThat(compared().comparison().order()).as(example.title()).isEqualTo(onMysql);
        }
    }

    @Test
    void anotherServerKeepsTheNearestCollation() {
        compare("utf8mb4_0900_as_cs", "a", "b");
        server.set(ServerKind.MARIADB);
        assertThat(compared().collation().name()).isEqualTo("utf8mb4_uca1400_as_cs");
    }

    @Test
    void allCollationsAreGroupedAndFiltered() {
        AllCollationsViewModel all = new AllCollationsViewModel(model, Tasks.inline());
        assertThat(all.group(CollationVerdict.EQUAL)).isEmpty();
        all.activeProperty().set(true);

        assertThat(all.group(CollationVerdict.EQUAL))
                .extracting(Collation::name)
                .contains("utf8mb4_unicode_ci");
        assertThat(all.group(CollationVerdict.BEFORE))
                .extracting(Collation::name)
                .contains("utf8mb4_general_ci");
        assertThat(all.group(CollationVerdict.NOT_HELD))
                .extracting(Collation::name)
                .contains("ascii_bin");

        all.filter(Facet.CHARSET).chosen().set("latin1");
        all.searchProperty().set("GERMAN");
        assertThat(all.group(CollationVerdict.EQUAL))
                .extracting(Collation::name)
                .containsExactly("latin1_german2_ci");
        assertThat(all.statusProperty().get()).startsWith("2 of 286 collations");

        all.filter(Facet.CASE).chosen().set("Case-sensitive");
        assertThat(all.group(CollationVerdict.EQUAL)).isEmpty();
    }

    @Test
    void aServersAnswerGoesWhenThePairChanges() {
        ServerCheckViewModel check =
                new ServerCheckViewModel(model, new SimpleObjectProperty<>(Optional.empty()), Tasks.inline());
        check.ask();
        assertThat(check.stateProperty().get()).isInstanceOf(ServerCheckViewModel.Failed.class);

        model.swap();
        assertThat(check.stateProperty().get()).isEqualTo(ServerCheckViewModel.Phase.NOT_ASKED);
    }
}
