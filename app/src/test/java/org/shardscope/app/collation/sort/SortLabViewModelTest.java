package org.shardscope.app.collation.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;
import org.shardscope.app.ui.Tasks;
import org.shardscope.collations.ServerKind;

class SortLabViewModelTest {
    private final SortLabViewModel model =
            new SortLabViewModel(new SimpleObjectProperty<>(ServerKind.MYSQL), Tasks.inline());

    private List<String> lane(int index) {
        return model.lanes().get(index).ranking().get().entries().stream()
                .map(entry -> entry.rank() + " " + entry.text())
                .toList();
    }

    @Test
    void ranksAPastedListUnderEachCollation() {
        model.textProperty().set("\uFEFFMasse\r\nMaße\r\nMase\r\n");

        assertThat(lane(0)).containsExactly("1 Maße", "1 Mase", "2 Masse");
        assertThat(lane(1)).containsExactly("1 Mase", "2 Masse", "2 Maße");
    }

    @Test
    void backslashesAreTextUntilEscapesAreAskedFor() {
        model.textProperty().set("a\na\\t");
        assertThat(lane(0)).containsExactly("1 a", "2 a\\t");
        model.escapesProperty().set(true);
        assertThat(lane(0)).containsExactly("1 a\t", "2 a");
        model.textProperty().set("a\na\\q");
        assertThat(model.problemProperty().get()).startsWith("In line 2, \\q is not an escape");
    }

    @Test
    void refusesAListPastTheLimit() {
        model.textProperty().set("a\n".repeat(SortLabViewModel.MOST_LINES + 1));

        assertThat(model.problemProperty().get()).contains("more than 20,000 lines");
        assertThat(lane(0)).isEmpty();
    }
}
