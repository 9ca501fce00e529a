// The workbench: the page of `hoyle open`.

import { render } from "preact";
import { App } from "./App";
import { connect } from "./server";

connect();
render(<App />, document.body);
