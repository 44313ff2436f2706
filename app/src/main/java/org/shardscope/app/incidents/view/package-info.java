/** The Incidents screen: load, statements, sessions and alerts on the Monitor's time axis. */
@NullMarked
package org.shardscope.app.incidents.view;

import org.jspecify.annotations.NullMarked;
