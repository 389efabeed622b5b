import { createApp } from "catchproof/worker";
import { Hono } from "hono";

const app = new Hono();
app.get("/", (c) => c.text("Your own site"));

// It reads the binding DB and its secrets from each request's environment.
app.route("/catchproof", createApp());

export default app;
