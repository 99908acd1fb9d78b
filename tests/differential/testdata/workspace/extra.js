window.fromFile = "script file";
