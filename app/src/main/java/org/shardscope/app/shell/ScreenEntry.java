package org.shardscope.app.shell;

import java.util.function.Function;
import org.kordamp.ikonli.Ikon;
import org.shardscope.app.connections.ConnectionKind;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Screen;

/** A place in the sidebar. Each connection gets a screen of its own from the factory. */
record ScreenEntry(String title, Ikon icon, Scope scope, Function<ScreenContext, Screen> factory) {
    enum Scope {
        /** Also works on a plain server. Built when the user first goes there. */
        ANY_SERVER,
        /** Needs a sharded cluster. Built when the user first goes there. */
        CLUSTER,
        /** Works on any server. Built as soon as that is open, so that it watches while it is not shown. */
        WATCHER
    }

    boolean suits(ConnectionKind kind) {
        return scope != Scope.CLUSTER || kind != ConnectionKind.PLAIN;
    }
}
