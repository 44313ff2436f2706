package org.shardscope.app.workbench.browse;

import java.util.List;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.ui.form.Prompt;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Printer;

/** Asks for a column, a comparison and a value, and makes a condition of them. */
final class ColumnFilter {
    private enum Test {
        EQUAL("is", " = "),
        UNEQUAL("is not", " <> "),
        CONTAINS("contains", " LIKE "),
        STARTS("starts with", " LIKE "),
        LESS("is less than", " < "),
        AT_MOST("is at most", " <= "),
        GREATER("is greater than", " > "),
        AT_LEAST("is at least", " >= "),
        NULL("is NULL", " IS NULL"),
        NOT_NULL("is not NULL", " IS NOT NULL");

        private final String words;
        private final String sql;

        Test(String words, String sql) {
            this.words = words;
            this.sql = sql;
        }

        boolean takesValue() {
            return this != NULL && this != NOT_NULL;
        }
    }

    private ColumnFilter() {}

    static Proposal ask(TableBrowser browser, int first) {
        FormModel form = new FormModel("Filter by a column", "Filter").harmless();
        FormField.Choice<TableStructure.Column> column =
                form.choice("filter-column", "Column", browser.columns(), TableStructure.Column::name);
        browser.columns().stream().skip(first).findFirst().ifPresent(column::choose);
        FormField.Choice<Test> test =
                form.choice("filter-test", "Comparison", List.of(Test.values()), each -> each.words);
        FormField.Text value = form.text("filter-value", "Value", "");
        test.onChoice(chosen -> value.shownProperty().set(chosen.takesValue()));
        return new Prompt(form, () -> {
            String condition = Printer.identifier(column.chosen().name())
                    + test.chosen().sql
                    + operand(column.chosen(), test.chosen(), value);
            return new Prompt.Answer(
                    new Proposal.Preview("Filter", "", List.of(), condition), () -> browser.narrow(condition));
        });
    }

    private static String operand(TableStructure.Column column, Test test, FormField.Text value) throws InvalidEntry {
        String text = value.get();
        if (!test.takesValue()) {
            return "";
        }
        if (test == Test.CONTAINS || test == Test.STARTS) {
            String escaped = text.replaceAll("[!%_\\\\]", "!$0");
            return SqlSession.quoteText((test == Test.CONTAINS ? "%" : "") + escaped + "%")
                    + (escaped.equals(text) ? "" : " ESCAPE '!'");
        }
        if (column.isText()) {
            return SqlSession.quoteText(text);
        }
        value.require(!text.isBlank(), "");
        boolean bytes = text.strip().matches("0x(\\p{XDigit}{2})+");
        return switch (CellForm.ofDataType(column.type())) {
            case NUMBER, FLOAT, DOUBLE, BIT -> {
                value.require(
                        bytes || text.strip().matches("-?\\d+(\\.\\d+)?([eE]-?\\d+)?"),
                        column.name() + " takes a number.");
                yield text.strip();
            }
            case TEMPORAL, STRING -> bytes ? text.strip() : SqlSession.quoteText(text);
        };
    }
}
