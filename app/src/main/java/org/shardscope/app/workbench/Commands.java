package org.shardscope.app.workbench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.shardscope.app.ui.Command;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.session.TabSession.Transaction;
import org.shardscope.app.workbench.tabs.OpenTabs;
import org.shardscope.app.workbench.tabs.QueryTab;

/** All that the Workbench can be asked to do, in the palette's order. */
final class Commands {
    private Commands() {}

    static List<Command> of(OpenTabs tabs, Optional<TabView> current, SidePane side) {
        List<Command> commands = new ArrayList<>(current.map(TabView::commands).orElse(List.of()));
        current.map(Commands::running).ifPresent(commands::addAll);
        commands.add(Command.of("New tab", Keys.NEW_TAB, () -> tabs.open("", "")));
        commands.add(Command.of("Open a file…", Keys.OPEN, tabs::openFile));
        current.ifPresent(view -> commands.addAll(List.of(
                Command.of("Close the tab", Keys.CLOSE_TAB, () -> tabs.close(view.tab())),
                Command.of("Next tab", Keys.NEXT_TAB, () -> tabs.step(1)),
                Command.of("Previous tab", Keys.PREVIOUS_TAB, () -> tabs.step(-1)),
                Command.of("Switch between editor and results", Keys.SWITCH_FOCUS, view::switchFocus),
                Command.of("Save the query under a name…", Keys.SAVE_QUERY, side::saveQuery))));
        current.filter(view -> view.tab().browser().isEmpty()).ifPresent(view -> commands.addAll(editing(tabs, view)));
        commands.add(Command.of("Find a saved query", Keys.SAVED_QUERIES, side::findSaved));
        commands.add(Command.of("Find a table", Keys.FIND_TABLE, side::findTable));
        commands.add(Command.of("Search the history", Keys.HISTORY, side::searchHistory));
        commands.add(Command.of("Read the schema again", side::refreshSchema));
        return commands;
    }

    private static List<Command> running(TabView view) {
        QueryTab tab = view.tab();
        Supplier<Transaction> transaction = tab.session().transactionProperty()::get;
        List<Command> commands = new ArrayList<>(List.of(
                Command.of("Run the statement or selection", Keys.RUN, tab::run),
                Command.of("Run the whole script", Keys.RUN_SCRIPT, tab::runScript),
                Command.of("Cancel", Keys.CANCEL, tab::cancel).when(tab.working()::get),
                Command.of("Explain: show the plan, and run nothing", Keys.EXPLAIN, view::explain),
                Command.of("Analyze: run the statement, and measure its plan", Keys.ANALYZE, view::analyze),
                Command.of("Begin a transaction", () -> tab.transact("BEGIN"))
                        .when(() -> transaction.get() != Transaction.OPEN),
                Command.of("Commit", () -> tab.transact("COMMIT")).when(() -> transaction.get() == Transaction.OPEN),
                Command.of("Roll back", () -> tab.transact("ROLLBACK"))
                        .when(() -> transaction.get() != Transaction.NONE)));
        for (Format format : Format.values()) {
            commands.add(Command.of("Run to file: " + format.label() + "…", () -> tab.runToFile(format)));
        }
        return commands;
    }

    private static List<Command> editing(OpenTabs tabs, TabView view) {
        QueryTab tab = view.tab();
        return List.of(
                Command.of("Save", Keys.SAVE, () -> tabs.save(tab)),
                Command.of("Save as…", Keys.SAVE_AS, () -> tabs.saveAs(tab)),
                Command.of("Complete the name", Keys.COMPLETE, view.editor()::complete),
                Command.of("Find and replace", Keys.FIND, view.editor()::find),
                Command.of("Format the SQL", Keys.FORMAT, view.editor()::format),
                Command.of("Comment lines out or in", Keys.COMMENT, view.editor()::toggleComment));
    }
}
