/** What slowed the database and who blocked whom: its recording, and what a DBA can do about it. */
@NullMarked
package org.shardscope.app.incidents;

import org.jspecify.annotations.NullMarked;
