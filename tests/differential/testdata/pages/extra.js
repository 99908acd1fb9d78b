window.fromURL = "script url";
