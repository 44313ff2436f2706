package org.shardscope.app.ui;

import atlantafx.base.theme.Styles;
import javafx.beans.property.Property;
import javafx.beans.property.SimpleStringProperty;
import javafx.geometry.Pos;
import javafx.scene.control.IndexRange;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;
import org.shardscope.app.ui.syntax.Highlighter;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;

/** A few statements with the editor's colours, to type or to read. Tab leaves it. */
public final class SqlBox extends StackPane {
    /** Colouring is done at each key, so a long script has it only at its start. */
    private static final int COLOURED_CHARS = 15_000;

    private final CodeArea area = new CodeArea();

    public SqlBox(String name, String prompt, Property<String> sql) {
        getStyleClass().add("sql-box");
        area.getStyleClass().add("sql-text");
        area.setAccessibleText(name);
        area.setWrapText(true);
        area.setPlaceholder(Widgets.label(prompt, Styles.TEXT_SUBTLE), Pos.TOP_LEFT);
        area.addEventFilter(KeyEvent.KEY_PRESSED, key -> Keyboard.leaveOnTab(area, key));
        area.multiPlainChanges().subscribe(_ -> {
            String start = area.getText(0, Math.min(area.getLength(), COLOURED_CHARS));
            area.setStyleSpans(
                    0,
                    Highlighter.spans(
                            start,
                            Script.locate(start, Dialect.MYSQL, ";"),
                            Dialect.MYSQL,
                            new IndexRange(0, start.length())));
            sql.setValue(area.getText());
        });
        sql.subscribe(text -> {
            if (!text.equals(area.getText())) {
                area.replaceText(text);
                area.moveTo(0);
            }
        });
        getChildren().add(new VirtualizedScrollPane<>(area));
        setPrefHeight(110);
    }

    public static SqlBox showing(String name, String sql) {
        SqlBox box = new SqlBox(name, "", new SimpleStringProperty(sql));
        box.area.setEditable(false);
        return box;
    }

    @Override
    public void requestFocus() {
        area.requestFocus();
    }
}
