package org.shardscope.app.ui;

import java.util.function.BiConsumer;
import java.util.function.Function;
import javafx.scene.control.ListCell;
import javafx.util.StringConverter;
import org.jspecify.annotations.Nullable;

/** How the items of a list or a combo box are shown. */
public final class Choices {
    private Choices() {}

    /** For a box that is not editable. */
    public static <T> StringConverter<T> worded(Function<T, String> words) {
        return new StringConverter<>() {
            @Override
            public String toString(@Nullable T item) {
                return item == null ? "" : words.apply(item);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException("The box is not editable");
            }
        };
    }

    /** {@code paint} gets it blank. It takes the list's width, so that the list never scrolls sideways. */
    public static <T> ListCell<T> cell(BiConsumer<ListCell<T>, T> paint) {
        ListCell<T> cell = new ListCell<>() {
            @Override
            protected void updateItem(@Nullable T item, boolean empty) {
                super.updateItem(item, empty);
                setText(null);
                setGraphic(null);
                setTooltip(null);
                if (item != null && !empty) {
                    paint.accept(this, item);
                }
            }
        };
        cell.setPrefWidth(0);
        return cell;
    }
}
