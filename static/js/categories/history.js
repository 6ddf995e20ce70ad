// The full list of changes. After an undo it is simply read again.

import { whenSaved } from "./dialog.js";

whenSaved(() => location.reload());
